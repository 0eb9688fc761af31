cmake_minimum_required(VERSION 3.25)
project(netlathe VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(NETLATHE_TESTS "Build the unit tests" ON)

add_subdirectory(src)
if(NETLATHE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
