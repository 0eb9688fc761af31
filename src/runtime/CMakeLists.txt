target_link_libraries(netlathe_runtime PUBLIC ${CMAKE_DL_LIBS})

# Embeds the script that drives LiteRT.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS native/litert_worker.py)
file(READ native/litert_worker.py script)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/litert_worker.inc CONTENT "R\"python(@script@)python\"\n" @ONLY)
