// Names that a module defines for itself, though LLVM takes them to be the library's.
#pragma once

#include "ir/libllvm/llvm.h"

// Starts the name of what was linked into a program from a library, and is compiled as it is.
#define LIBRARY_PREFIX "library."

const char *library_name_limitation(LLVMModuleRef module);

// Whether LLVM takes a function of this name and type to be the library's. The first question about
// a name runs a pass, which -opt-bisect-limit would count. So ask about a module's names before
// setting that option.
bool is_library_name(LLVMValueRef function);
void learn_library_names(LLVMModuleRef module);
