# diverge needs only LLVM's C headers to build. This lists the functions they declare, and
# ir/libllvm/symbols.c binds each to the library chosen at run time.
find_path(LLVM_C_INCLUDE_DIR llvm-c/Core.h
          HINTS /usr/lib/llvm-22/include /usr/lib/llvm-21/include /usr/lib/llvm-20/include
                /usr/lib/llvm-19/include
          REQUIRED)

set(declarations "")
foreach(header Analysis BitReader BitWriter Comdat Core DebugInfo Disassembler Error ErrorHandling
               IRReader Linker Object Support Target TargetMachine Transforms/PassBuilder)
  file(READ ${LLVM_C_INCLUDE_DIR}/llvm-c/${header}.h text)
  string(APPEND declarations "${text}")
endforeach()
file(READ ${PROJECT_SOURCE_DIR}/ir/libllvm/llvm.h text)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ir/libllvm/llvm.h)
string(APPEND declarations "${text}")

string(REGEX REPLACE "macro\\(([A-Za-z]+)\\)" "LLVMIsA\\1(" declarations "${declarations}")
string(REGEX MATCHALL "LLVM[A-Z][A-Za-z0-9]*\\(" symbols "${declarations}")
foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser Disassembler)
  list(APPEND symbols "LLVMInitializeX86${part}(")
endforeach()
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE "(.*)\\(" "SYMBOL(\\1)")
list(JOIN symbols "\n" symbols)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/llvm_symbols.def CONTENT "${symbols}\n")
