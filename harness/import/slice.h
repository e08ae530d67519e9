// Splits a prepared module by function.
#pragma once

#include "oracles/interpreter/interpreter.h"

// Deletes whatever the named functions do not lead to.
void keep_only(LLVMModuleRef module, char *const *names, unsigned count);

// Gets the function at `position` among the names, in a module of its own that it may change.
// Returning false stops the splitting.
typedef bool slice_visitor(LLVMValueRef function, unsigned position, void *context);

// Consumes the module. It halves the list at each step, so no function costs a copy of the whole.
void for_each_slice(LLVMModuleRef module, const GPtrArray *names, slice_visitor *visit,
                    void *context);

// Takes out of a program what its run never reached and would only get in the way: assembly and
// target intrinsics, which tie it to one processor, and, where it is large, whole function bodies.
void trim_unreached(LLVMModuleRef module, const execution *run);

// Empties the library's functions that a program does not call, if it has a defined result.
void trim_library(LLVMModuleRef module);
