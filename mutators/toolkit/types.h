// Random types, within what the case's swarm allows. None holds a pointer.
#pragma once

#include "ir/constants.h"
#include "mutators/core/mutator.h"

// A wider or longer type does not count as a number here: mutators leave it alone.
enum { MAX_LANE_BITS = 256, MAX_LANES = 64 };

LLVMTypeRef int_type(const mutation *m, unsigned bits);
LLVMTypeRef pointer_type(const mutation *m);

LLVMTypeRef random_int_type(mutation *m); // i1 to i256.
LLVMTypeRef random_float_type(mutation *m);
LLVMTypeRef random_scalar_type(mutation *m);
LLVMTypeRef random_vector_of(mutation *m, LLVMTypeRef element);
LLVMTypeRef random_aggregate_type(mutation *m); // A small struct or array, perhaps nested.
LLVMTypeRef random_number_type(mutation *m);    // A scalar or a vector.
LLVMTypeRef random_type(mutation *m);           // Any of the above.

// Tests on types. The first three take vectors of such lanes too.
bool is_integral(LLVMTypeRef type);
bool is_floating(LLVMTypeRef type);
bool is_number(LLVMTypeRef type);
bool is_integer(LLVMTypeRef type);    // Scalars only.
bool is_plain_data(LLVMTypeRef type); // Numbers, and small aggregates of nothing else.

unsigned total_bits(LLVMTypeRef type); // Of a number.
uint64_t allocation_size(const mutation *m, LLVMTypeRef type);

// `element`, in as many lanes as `shape` has.
LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef element);
