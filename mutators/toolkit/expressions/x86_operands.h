// Operands for x86 intrinsics, by their roles. LLVM folds a call by what it knows of their bits, so
// they come constant, partly constant, bounded or from other intrinsics.
#pragma once

#include "mutators/core/mutator.h"
#include "oracles/x86/intrinsics.h"

enum { X86_REACH = 8 }; // A gather's or a scatter's offsets are from minus this to just below it.

struct x86_plan {
    const struct x86_intrinsic *intrinsic;
    LLVMValueRef function;
    LLVMValueRef operands[X86_MOST_OPERANDS];
    LLVMValueRef buffer; // The global that its address is in.
};

// The operands before `position` must have been drawn.
void draw_x86_operand(mutation *m, struct x86_plan *call, unsigned position, unsigned depth);

// The same bits where the two types have as many, and else a conversion.
LLVMValueRef reinterpret(mutation *m, LLVMValueRef value, LLVMTypeRef type);

// A shuffle, at times in lanes of another width. `second` may be NULL.
LLVMValueRef shuffled(mutation *m, LLVMValueRef first, LLVMValueRef second);
