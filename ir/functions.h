// Edits to whole functions.
#pragma once

#include "ir/libllvm/llvm.h"

enum { NEW_PARAMETER = -1 };

// Declares a function of `type` with the convention, gc, personality and attributes of `function`.
// The attributes of its parameters are not copied.
LLVMValueRef function_like(LLVMValueRef function, const char *name, LLVMTypeRef type);

// Makes a function of `type` that takes over the name, body, linkage, convention, gc, personality,
// attributes and uses of `function`, which is deleted. origins[i] is the old position of parameter
// i, which must keep its type, or NEW_PARAMETER. Uses of a dropped parameter become zero. Calls and
// `ret`s keep their old types: the caller rewrites them.
LLVMValueRef function_retype(LLVMValueRef function, LLVMTypeRef type, const int *origins);

// Removes a function's prefix and prologue data. If it has any, a new function replaces it. Returns
// the one to use from now on.
LLVMValueRef function_without_extra_data(LLVMValueRef function);

// An internal copy of a defined function, or NULL if its blocks have their addresses taken.
LLVMValueRef function_clone(LLVMValueRef function, const char *name);

// Makes a definition an external declaration.
void function_delete_body(LLVMValueRef function);

// Whether a function or variable has internal or private linkage.
bool global_is_local(LLVMValueRef global);

// Deletes the functions and globals that nothing uses, but for main and llvm.* globals. With
// `local_only`, definitions that other modules could see stay.
void module_remove_unused(LLVMModuleRef module, bool local_only);
