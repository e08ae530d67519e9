# The library is not part of diverge: it is compiled to IR, which is linked into the programs that
# diverge checks. That IR is text and has no function attributes, so that every LLVM reads it.
cmake_path(GET LLVM_C_INCLUDE_DIR PARENT_PATH llvm_prefix)
foreach(tool clang llvm-link opt)
  find_program(LIBRARY_${tool} ${tool} HINTS ${llvm_prefix}/bin REQUIRED)
endforeach()

set(folder ${PROJECT_BINARY_DIR}/share/diverge/library)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/library)
configure_file(library/include/bits/c++config.h ${folder}/include/bits/c++config.h COPYONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} library/*.c)
set(parts "")
foreach(source IN LISTS sources)
  string(MAKE_C_IDENTIFIER ${source} name)
  set(part ${PROJECT_BINARY_DIR}/library/${name}.bc)
  add_custom_command(
    OUTPUT ${part} DEPENDS ${source} DEPFILE ${part}.d VERBATIM
    COMMAND ${LIBRARY_clang} -target x86_64-unknown-linux-gnu -std=gnu17 -ffreestanding -fPIC
            -fexceptions -ffp-contract=off -fno-math-errno -fno-stack-protector -fno-ident -Wall
            -Wextra $<$<BOOL:${DIVERGE_WERROR}>:-Werror> -I ${PROJECT_SOURCE_DIR} -MD -MF ${part}.d
            -Xclang -disable-O0-optnone -Xclang -no-enable-noundef-analysis -emit-llvm
            -c ${PROJECT_SOURCE_DIR}/${source} -o ${part}
    COMMAND_EXPAND_LISTS)
  list(APPEND parts ${part})
endforeach()

add_custom_command(
  OUTPUT ${folder}/library.ll DEPENDS ${parts} library/portable.sed VERBATIM
  COMMAND ${LIBRARY_llvm-link} ${parts}
          | ${LIBRARY_opt} -S -passes=sroa,simplifycfg
          | sed -E -f ${CMAKE_CURRENT_LIST_DIR}/portable.sed > ${folder}/library.ll)
add_custom_target(library DEPENDS ${folder}/library.ll)
add_dependencies(diverge library)
