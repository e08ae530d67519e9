// Calls to the C library.
#pragma once

#include "mutators/core/mutator.h"

// Declares the function with the types of the arguments.
LLVMValueRef call_libc(mutation *m, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                       unsigned count);

// Builds an i1 from a result like memcmp's. It tests only whether that is zero or, with `by_sign`,
// its sign.
LLVMValueRef test_order(mutation *m, LLVMValueRef order, bool by_sign);

// By malloc, which leaves the bytes unwritten, or by calloc.
LLVMValueRef allocate(mutation *m, unsigned size, bool is_zeroed);
LLVMValueRef reallocate(mutation *m, LLVMValueRef block, unsigned size);
void deallocate(mutation *m, LLVMValueRef block);
