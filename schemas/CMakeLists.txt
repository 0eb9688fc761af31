# flatc runs on the host, also in a cross build.
find_program(FLATC flatc REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(header ${PROJECT_BINARY_DIR}/generated/graph_generated.h)
add_custom_command(
  OUTPUT ${header}
  COMMAND ${FLATC} --cpp --scoped-enums --reflect-names -o ${PROJECT_BINARY_DIR}/generated
          ${CMAKE_CURRENT_SOURCE_DIR}/graph.fbs
  DEPENDS graph.fbs
  VERBATIM)
add_custom_target(netlathe_schemas DEPENDS ${header})
add_dependencies(netlathe_formats_nlg netlathe_schemas)
