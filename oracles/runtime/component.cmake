# Reproducers link with the runtime without diverge, so its sources are joined into one file.
set(runtime_text "// diverge's runtime, joined from the sources in oracles/runtime.\n")
string(APPEND runtime_text "#define _GNU_SOURCE 1\n#define DIVERGE_STANDALONE\n")
foreach(part runtime.h stack_maps.h standalone.c stack_maps.c collector.c traps.c helpers.c
             rust_personality.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${part})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${part} text)
  string(REGEX REPLACE "#(pragma once|include \"[^\"]*\")\n\n?" "" text "${text}")
  string(APPEND runtime_text "\n${text}")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/share/diverge/runtime/diverge_runtime.c "${runtime_text}")
