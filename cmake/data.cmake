# The build folder mirrors the installed share/diverge, so support/paths.c has one rule for both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/diverge)
foreach(folder seeds crashes)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/diverge/${folder}
       SYMBOLIC)
endforeach()
