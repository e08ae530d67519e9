// Constants of any type.
#pragma once

#include "mutators/core/mutator.h"

// Sign-extended or truncated, and splat over a vector.
LLVMValueRef int_constant(LLVMTypeRef type, int64_t value);

// The integer whose bits from `low` up to but not including `high` are set, splat likewise.
LLVMValueRef mask_constant(LLVMTypeRef type, unsigned low, unsigned high);

// Mostly boundary values, masks, and neighbours of the constants nearby. Never a NaN, and null for
// a pointer.
LLVMValueRef random_constant(mutation *m, LLVMTypeRef type);

// Integers from `low` to `high`, often at either end.
LLVMValueRef random_constant_within(mutation *m, LLVMTypeRef type, int low, int high);

// At or next to a value that this number had in the last run, where that is known.
LLVMValueRef constant_near(mutation *m, LLVMValueRef value);

// Reads an integer constant of up to 64 bits, or the first lane of a vector of them.
bool read_constant(LLVMValueRef value, int64_t *result);

// Records this instruction's integer constants, so that later random constants are drawn near them.
void remember_constants(mutation *m, LLVMValueRef instruction);
