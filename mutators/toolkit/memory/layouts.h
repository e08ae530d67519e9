// The types of objects and of accesses to them. Any bytes are a defined value of each.
#pragma once

#include "mutators/core/mutator.h"

// A struct, an array or a number of at most MAX_OBJECT_SIZE bytes.
LLVMTypeRef random_layout(mutation *m);

// A number of that many bytes, at most 32.
LLVMTypeRef type_of_size(mutation *m, unsigned size);

// A type for which not all bytes are a defined value: a number with spare bits in its last byte or
// with padding after it, or a small aggregate of such parts. Only a load of the same type can read
// one back.
LLVMTypeRef odd_type(mutation *m);

// Sets the flag of each byte of the type that is not padding.
void mark_data(const mutation *m, LLVMTypeRef type, bool *bytes);

uint64_t element_offset(const mutation *m, LLVMTypeRef aggregate, unsigned index);
