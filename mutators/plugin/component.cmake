add_library(afl_plugin MODULE ${CMAKE_CURRENT_LIST_DIR}/plugin.c)
target_include_directories(afl_plugin PRIVATE ${PROJECT_SOURCE_DIR})
# afl-fuzz is not sanitized, so it could not load a plug-in that is.
target_compile_options(afl_plugin PRIVATE -fno-sanitize=all)
target_link_options(afl_plugin PRIVATE -fno-sanitize=all)
set_target_properties(afl_plugin PROPERTIES PREFIX "" OUTPUT_NAME afl-mutator
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/diverge)
add_dependencies(diverge afl_plugin)
install(TARGETS afl_plugin LIBRARY DESTINATION lib/diverge)
