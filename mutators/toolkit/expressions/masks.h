// Generic vector code in the shapes that AVX-512 has instructions for: masks in registers of their
// own, operations under a mask, logic on three operands, and operands in memory.
#pragma once

#include "mutators/core/mutator.h"

// A vector of i1.
LLVMValueRef build_mask(mutation *m, unsigned lanes, unsigned depth);

// Where a new mask is off, the result has zeros or the lanes of one of the operands.
LLVMValueRef under_mask(mutation *m, LLVMValueRef value, const LLVMValueRef *operands,
                        unsigned count);

LLVMValueRef build_splat(mutation *m, LLVMValueRef lane, LLVMTypeRef type);

// A new load of a vector, or of one lane that is then broadcast.
LLVMValueRef memory_operand(mutation *m, LLVMTypeRef type);

// Only lanes that differ show that one went to the wrong place.
LLVMValueRef varied_constant(mutation *m, LLVMTypeRef type);

// NULL for a scalar, and in the cases that do without AVX-512.
LLVMValueRef build_masked_operation(mutation *m, LLVMTypeRef type, unsigned depth);
