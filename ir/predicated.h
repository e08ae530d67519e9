// Vector-predicated intrinsics (llvm.vp.*), and the plain operations that they stand for.
#pragma once

#include "ir/libllvm/llvm.h"

enum predication {
    VP_LANEWISE,
    VP_SELECT,
    VP_MERGE,
    VP_REDUCE,
    VP_CONTIGUOUS,
    VP_SCATTERED,
    VP_STRIDED,
    VP_REVERSE,
    VP_SPLICE,
    VP_SPLAT,
    VP_COUNT_ZEROS,
};

struct predicated_form {
    const char *name; // What follows "vp.".
    enum predication kind;
    LLVMOpcode opcode; // Of the plain operation, unless that is an intrinsic.
    const char *plain; // That intrinsic without "llvm.", where it is not `name`.
};

// NULL for any other function, for NULL, and for a form that is not listed.
const struct predicated_form *ir_predicated_form(LLVMValueRef function);

// "llvm.smax" for llvm.vp.smax. The caller frees it.
char *predicated_plain_name(const struct predicated_form *form);

// The LLVMIntPredicate or LLVMRealPredicate of a comparison.
unsigned predicated_predicate(LLVMValueRef comparison);

// The vector whose lanes the predicated form of the instruction would mask; NULL where it has none.
LLVMTypeRef ir_predicable_type(LLVMValueRef instruction);

// These build the other form of an instruction on its operands, and give NULL where there is none.
LLVMValueRef ir_build_predicated(LLVMBuilderRef builder, LLVMValueRef instruction,
                                 LLVMValueRef mask, LLVMValueRef length);
LLVMValueRef ir_build_unpredicated(LLVMBuilderRef builder, LLVMValueRef call);
