pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE helper_sources CONFIGURE_DEPENDS *.c)
list(FILTER helper_sources EXCLUDE REGEX "(_test\\.c$|/tests/(.*/)?data/)")
add_library(test_helpers STATIC ${helper_sources})
target_link_libraries(test_helpers PUBLIC core PkgConfig::CMOCKA)

# Every NAME_test.c is a cmocka program and every NAME_test.sh a script. Exit status 77 skips.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c *_test.sh)
foreach(source IN LISTS tests)
  string(REGEX REPLACE "_test\\.(c|sh)$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  if(source MATCHES "\\.c$")
    add_executable(${name}_test ${source})
    target_link_libraries(${name}_test PRIVATE test_helpers)
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${name}_test)
    set(label unit)
  else()
    set(name ${name}_sh)
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    set(label command)
  endif()
  set_tests_properties(${name} PROPERTIES
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} LABELS ${label}
                       ENVIRONMENT DIVERGE=$<TARGET_FILE:diverge>
                       SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
