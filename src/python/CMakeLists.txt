add_library(netlathe_python MODULE EXCLUDE_FROM_ALL binding.cpp)
target_link_libraries(netlathe_python PRIVATE netlathe_cli)
target_compile_definitions(netlathe_python PRIVATE NETLATHE_VERSION="${PROJECT_VERSION}")
if(LINUX)
  # Its C++ runtime must not meet that of another extension.
  target_link_options(netlathe_python PRIVATE -static-libstdc++ -static-libgcc
    -Wl,--gc-sections,--as-needed,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

# hatch_build.py puts this folder into the wheel. Symbols would take two thirds of it.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
add_custom_target(wheel_programs
  COMMAND ${CMAKE_COMMAND} -E make_directory ${programs}
  COMMAND ${CMAKE_STRIP} -S -x -o ${programs}/netlathe $<TARGET_FILE:netlathe>
  COMMAND ${CMAKE_STRIP} -S -x -o ${programs}/libnetlathe_python.so $<TARGET_FILE:netlathe_python>)
add_dependencies(wheel_programs netlathe netlathe_python)
