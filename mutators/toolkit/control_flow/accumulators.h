// The loop-carried values that the loop vectorizer accepts: reductions, searches, inductions and
// first-order recurrences.
#pragma once

#include "mutators/toolkit/control_flow/loops.h"

enum accumulation { FOLDS, FINDS, FINDS_EXTREME, COUNTS, RECURS };

struct accumulator {
    enum accumulation kind;
    struct carried *value;
    struct carried *place; // Where FINDS_EXTREME last saw its value.
    const struct operation *operation;
    LLVMValueRef invariant; // A step, or what FINDS gives.
    LLVMValueRef home;      // An address that a reduction is also stored at, or NULL.
};

// Before loop_enter. `start` is a scalar. It adds up to two results to the loop.
struct accumulator new_accumulator(mutation *m, struct loop *loop, LLVMValueRef start);

// Whether the body may read its phi: any other user spoils a reduction.
bool is_readable(const struct accumulator *accumulator);

// Takes in one more value, under `test` if it needs one. `position` moves one way.
void accumulate(mutation *m, const struct accumulator *accumulator, LLVMValueRef input,
                LLVMValueRef test, LLVMValueRef position);
