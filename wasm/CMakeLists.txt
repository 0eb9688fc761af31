# Two modules: `core` is what the package loads, and `command` is the command line, which a page never downloads.

# The preset compiles for size alone. These loop over weights, or run many times for each node.
target_compile_options(netlathe_kernels PRIVATE -O2)
foreach(target netlathe_tensor netlathe_symbolic)
  target_compile_options(${target} PRIVATE -Os)
endforeach()
# Only the evaluator runs these, on the small tensors that it folds or checks.
foreach(file fourier interpolation linear_algebra ordering sliding_window)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/kernels/${file}.cpp
    TARGET_DIRECTORY netlathe_kernels PROPERTIES COMPILE_OPTIONS -Os)
endforeach()
# LLVM takes a call to cost five instructions, which is twice what it does here, and so inlines what makes code larger.
target_compile_options(netlathe_settings INTERFACE "SHELL:-mllvm -inline-call-penalty=10")

# xxHash reaches this header from inside `extern "C"`, where its templates do not compile.
target_compile_options(netlathe_settings INTERFACE "SHELL:-include emscripten/em_asm.h")

add_library(netlathe_host STATIC host.cpp runtime.cpp)
target_link_libraries(netlathe_host PUBLIC netlathe_api embind)
target_link_options(netlathe_host INTERFACE
  --no-entry -Wno-version-check -sMODULARIZE -sEXPORT_ES6
  # The package supplies the compiled module and all file access, so the same script also runs under Node.
  -sENVIRONMENT=web -sFILESYSTEM=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  # An overflow of the stack traps, where it would otherwise overwrite data.
  -Wl,--stack-first
  # The first kilobyte is the far end of that stack, so additions can become offsets of loads and stores.
  -sBINARYEN_EXTRA_PASSES=--low-memory-unused
  # A page may forbid eval.
  -sDYNAMIC_EXECUTION=0)

add_executable(core core.cpp rules.cpp tensors.cpp)
target_link_libraries(core PRIVATE netlathe_host)
add_executable(command command.cpp)
target_link_libraries(command PRIVATE netlathe_host netlathe_cli)
set_target_properties(core command PROPERTIES SUFFIX .mjs)
