# Two modules: `core` is what the package loads, and `command` is the command line, which a page never downloads.

# The rest is compiled for size.
foreach(target netlathe_kernels netlathe_tensor netlathe_io)
  target_compile_options(${target} PRIVATE -O2)
endforeach()
# xxHash reaches this header from inside `extern "C"`, where its templates do not compile.
target_compile_options(netlathe_settings INTERFACE "SHELL:-include emscripten/em_asm.h")

add_library(netlathe_host STATIC host.cpp)
target_link_libraries(netlathe_host PUBLIC netlathe_api embind)
target_compile_options(netlathe_host PUBLIC -Oz)
target_link_options(netlathe_host INTERFACE
  --no-entry -sMODULARIZE -sEXPORT_ES6
  # The package supplies the compiled module and all file access, so the same script also runs under Node.
  -sENVIRONMENT=web -sFILESYSTEM=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  # An overflow of the stack traps, where it would otherwise overwrite data.
  -Wl,--stack-first
  # A page may forbid eval.
  -sDYNAMIC_EXECUTION=0)

add_executable(core core.cpp)
target_link_libraries(core PRIVATE netlathe_host)
add_executable(command command.cpp)
target_link_libraries(command PRIVATE netlathe_host netlathe_cli)
set_target_properties(core command PROPERTIES SUFFIX .mjs)
