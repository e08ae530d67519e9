# The build folder mirrors the installed share/diverge, so support/paths.c has one rule for both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/diverge)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/seeds ${PROJECT_BINARY_DIR}/share/diverge/seeds SYMBOLIC)
