cmake_minimum_required(VERSION 3.22)
project(diverge VERSION 0.1.0 LANGUAGES C ASM
        DESCRIPTION "Differential fuzzer and regression harness for LLVM")

option(DIVERGE_WERROR "Treat warnings as errors" OFF)
option(DIVERGE_SANITIZE "Build with ASan and UBSan" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# The interpreter's arithmetic must round exactly as written.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes -Wwrite-strings -Wformat-security)
if(DIVERGE_WERROR)
  add_compile_options(-Werror)
endif()
if(DIVERGE_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=undefined)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PLUMBING REQUIRED IMPORTED_TARGET
                  glib-2.0>=2.72 jansson libseccomp libxxhash zlib gmp mpfr libarchive)
include(cmake/llvm_symbols.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     support/*.c ir/*.c oracles/*.c oracles/*.S mutators/*.c harness/*.c)
list(FILTER core_sources EXCLUDE REGEX "/(mutators/plugin/[^/]*|harness/cli/main)\\.c$")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_include_directories(core SYSTEM PUBLIC ${LLVM_C_INCLUDE_DIR})
target_compile_definitions(core PUBLIC DIVERGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC PkgConfig::PLUMBING m ${CMAKE_DL_LIBS})

add_executable(diverge harness/cli/main.c)
# Whole, so that two functions of one name are an error, and not a silent choice.
target_link_libraries(diverge PRIVATE -Wl,--whole-archive core -Wl,--no-whole-archive)

# A component that needs more than its sources says so in a component.cmake of its own.
file(GLOB_RECURSE components CONFIGURE_DEPENDS
     library/component.cmake oracles/component.cmake mutators/component.cmake harness/component.cmake)
foreach(component IN LISTS components)
  include(${component})
endforeach()

include(cmake/data.cmake)
include(cmake/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
