// Masked loads and stores.
#pragma once

#include "mutators/core/mutator.h"

// Calls one of the masked intrinsics, such as "llvm.masked.load", on a vector of `type`. `stored`
// is NULL for those that read.
LLVMValueRef call_masked(mutation *m, const char *name, LLVMTypeRef type, LLVMValueRef stored,
                         LLVMValueRef pointer, LLVMValueRef mask);

// For a vector of `type`: a constant, a new test, or often one that is live.
LLVMValueRef any_mask(mutation *m, LLVMTypeRef type);
