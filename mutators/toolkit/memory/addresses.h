// The many ways to spell an address within an object.
#pragma once

#include "mutators/toolkit/memory/memory_model.h"

// An array index that is computed from a memory model's index, with the bytes that it moves an
// address by.
struct subscript {
    LLVMValueRef value;
    unsigned stride;
    int64_t lowest;
    uint64_t spread; // From the lowest to the highest.
};

struct subscript random_subscript(mutation *m, LLVMValueRef index, unsigned access_size);

// One step, which must stay within the object.
LLVMValueRef byte_address(mutation *m, LLVMValueRef start, int64_t offset);

LLVMValueRef fixed_address(mutation *m, const struct view *view, unsigned offset);

// `offset` is the lowest that the address takes.
LLVMValueRef varying_address(mutation *m, const struct view *view,
                             const struct subscript *subscript, unsigned offset);
