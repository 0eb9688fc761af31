add_library(netlathe_settings INTERFACE)
target_include_directories(netlathe_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
use_headers(netlathe_settings INTERFACE flatbuffers/flatbuffers.h nlohmann/json.hpp xxhash.h)
# Contraction would let the native and WebAssembly builds round differently.
target_compile_options(netlathe_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# One library for each folder. A folder includes only from the folders listed before it.
set(folders
    base io symbolic kernels tensor ir ops/onnx ops/tflite formats/onnx formats/tflite formats/outline
    formats/nlg formats/text formats/numpy analysis memory runtime targets rewrite passes options files
    verify inspect edit plan report api)
set(below netlathe_settings)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REPLACE "/" "_" target netlathe_${folder})
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC ${below})
  # A unity build compiles each folder, and each of its subfolders, as one file.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(below ${target})
endforeach()

if(NETLATHE_SANITIZE)
  # Optimizing the instrumented passes takes longer than all the tests that run them.
  target_compile_options(netlathe_passes PRIVATE -O0)
endif()

use_headers(netlathe_formats_numpy PRIVATE boost/beast/zlib/inflate_stream.hpp)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(netlathe_tensor PUBLIC ${CMAKE_THREAD_LIBS_INIT})
endif()
add_subdirectory(runtime)
add_subdirectory(targets)
add_subdirectory(cli)
if(NOT EMSCRIPTEN)
  add_subdirectory(library)
  add_subdirectory(python)
endif()
