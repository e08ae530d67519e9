// Links a program with the parts of library/ that it calls. Both the interpreter and compiled code
// then run the same IR, so the library cannot make them differ.
#pragma once

#include "ir/libllvm/llvm.h"

// Tells from the bytes alone. False unless the module defines main and declares something that the
// interpreter does not model.
bool may_need_library(GBytes *source);

// What it adds is named library.NAME, so that passes do not take it for a builtin. Returns how many
// of the module's symbols it has supplied, or -1 on an error. A module gets the library only once.
int link_library(LLVMModuleRef module, bool is_rust, GError **error);

// Gives a definition the prefix, and has passes leave it alone, as they do any library's code.
void mark_as_library_code(LLVMValueRef global);

// Links in what `module` needs of `part`, whose definitions the caller has made `linkonce`.
// Consumes `part`.
bool link_needed(LLVMModuleRef module, LLVMModuleRef part, GError **error);

// Deletes the local and `linkonce` definitions that nothing leads to, also where they form cycles.
void remove_dead_code(LLVMModuleRef module);

// Takes allockind and the like off a function and its calls. The interpreter can check those only
// against the allocators that it models itself.
void forget_allocator(LLVMValueRef function);
