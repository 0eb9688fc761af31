cmake_minimum_required(VERSION 3.25)
project(netlathe VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(NETLATHE_TESTS "Build the unit tests" ON)
option(NETLATHE_STATIC "Link the C++ runtime into the command, so that it is self-contained and starts fast" ON)
option(NETLATHE_SANITIZE "Build with the address and undefined-behaviour sanitizers, and build the fuzzer" OFF)

# Gives a target libraries that are used through their headers alone, each by one of its headers.
function(use_headers target scope)
  foreach(header IN LISTS ARGN)
    string(REGEX REPLACE "/.*" "" entry ${header})
    string(MAKE_C_IDENTIFIER ${entry}_INCLUDE_DIR folder)
    string(TOUPPER ${folder} folder)
    find_path(${folder} ${header} PATHS /usr/local/include /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    if(CMAKE_CROSSCOMPILING)
      # The folder also holds headers for this machine, which the cross compiler must not see.
      file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
      file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include/${entry})
      file(CREATE_LINK ${${folder}}/${entry} ${PROJECT_BINARY_DIR}/include/${entry} SYMBOLIC)
      set(${folder} ${PROJECT_BINARY_DIR}/include)
    endif()
    target_include_directories(${target} SYSTEM ${scope} ${${folder}})
  endforeach()
endfunction()

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions)
  add_link_options(-msimd128 -fwasm-exceptions)
endif()

if(NETLATHE_SANITIZE)
  # The checks that are left out double the time to compile. The address sanitizer finds what the first three would,
  # and tests/readers brings back the last two for the folders that handle raw bytes.
  add_compile_options(
    -fsanitize=address,undefined -fno-sanitize=null,vptr,object-size,alignment,pointer-overflow
    -fno-sanitize-recover=all -fsanitize-address-use-after-return=never -fsanitize-address-outline-instrumentation
    -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(src)
add_subdirectory(schemas)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
elseif(NETLATHE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(NOT EMSCRIPTEN)
  # The archive holds the command alone.
  install(FILES LICENSE DESTINATION share/doc/netlathe COMPONENT command)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME netlathe-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} netlathe command /)
  include(CPack)
endif()
