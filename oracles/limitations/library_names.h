// Names that a module defines for itself, though LLVM takes them to be the library's.
#pragma once

#include "ir/libllvm/llvm.h"

const char *library_name_limitation(LLVMModuleRef module);

// Whether LLVM takes a function of this name and type to be the library's. Finding out runs a pass,
// once for each name: learn a module's names first where that would disturb -opt-bisect-limit.
bool is_library_name(LLVMValueRef function);
void learn_library_names(LLVMModuleRef module);
