find_package(GTest CONFIG REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support INTERFACE NETLATHE_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support INTERFACE netlathe_api GTest::gmock GTest::gtest_main)

# One program for each folder of unit/.
add_custom_target(unit_tests)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(test_${folder} ${sources} ${support})
  target_link_libraries(test_${folder} PRIVATE test_support)
  target_compile_options(test_${folder} PRIVATE -O0)
  add_dependencies(unit_tests test_${folder})
  add_test(NAME ${folder} COMMAND test_${folder})
endforeach()

# One program for each file of tools/. The Python tests run them.
file(GLOB tools CONFIGURE_DEPENDS tools/*.cpp)
foreach(source IN LISTS tools)
  get_filename_component(tool ${source} NAME_WE)
  add_executable(${tool} ${source})
  target_include_directories(${tool} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${tool} PRIVATE netlathe_api)
  target_compile_options(${tool} PRIVATE -O0)
endforeach()

add_subdirectory(readers)
