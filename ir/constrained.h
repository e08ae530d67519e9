// Constrained floating-point intrinsics, and the plain operations that they stand for.
#pragma once

#include "ir/libllvm/llvm.h"

#define CONSTRAINED_PREFIX "llvm.experimental.constrained."

// What a constrained call assumes, in LangRef's words: "round.dynamic" and "fpexcept.strict", say.
struct float_environment {
    const char *rounding, *exceptions;
    bool comparison_signals;
};

bool ir_is_constrained(LLVMValueRef function);

// The rounding mode that a constrained call assumes, or NULL where it names none.
char *constrained_rounding(LLVMValueRef call);

LLVMRealPredicate constrained_predicate(LLVMValueRef comparison);

// Whether it is a plain operation that may not stand beside constrained ones.
bool needs_constraining(LLVMValueRef instruction);

// These replace the instruction with its other form, and return false where it has none.
bool ir_constrain(LLVMValueRef instruction, const struct float_environment *environment);
bool ir_relax(LLVMValueRef instruction);
