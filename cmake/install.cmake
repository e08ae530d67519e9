install(TARGETS diverge RUNTIME DESTINATION bin)
# support/paths.c looks in these two folders, whatever the platform calls its library folder.
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/diverge DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/diverge DESTINATION share PATTERN seeds EXCLUDE
        PATTERN crashes EXCLUDE)
install(DIRECTORY seeds crashes DESTINATION share/diverge)
install(FILES packaging/diverge.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
        RENAME diverge)
install(FILES README.md DESTINATION share/doc/diverge)
install(DIRECTORY docs DESTINATION share/doc/diverge)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The diverge maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libLLVM and libstdc++ are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "afl++, libstdc++6, libllvm22 | libllvm23 | libllvm21 | libllvm20 | libllvm19")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "csmith, libcsmith-dev, clang-22, llvm-22, gcc")
include(CPack)
