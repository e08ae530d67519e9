// The loop-carried values that the loop vectorizer accepts: reductions, searches, inductions and
// first-order recurrences.
#pragma once

#include "mutators/toolkit/control_flow/loops.h"

enum accumulation { FOLDS, FINDS, FINDS_EXTREME, COUNTS, RECURS };

struct accumulator {
    enum accumulation kind;
    struct carried *value;
    struct carried *place; // For FINDS_EXTREME, the position of the extreme value so far.
    const struct operation *operation;
    LLVMValueRef invariant; // A step, or what FINDS gives.
    LLVMValueRef home;      // An address that a reduction is also stored at, or NULL.
};

// Call it before loop_enter. `start` is a scalar. It adds up to two results to the loop.
struct accumulator new_accumulator(mutation *m, struct loop *loop, LLVMValueRef start);

// Whether the body may use the accumulator's phi. A reduction whose phi has another user is not
// vectorized.
bool is_readable(const struct accumulator *accumulator);

// Adds `input` to the accumulator. `test` is the condition, for the kinds that have one. `position`
// must only rise or only fall from one iteration to the next.
void accumulate(mutation *m, const struct accumulator *accumulator, LLVMValueRef input,
                LLVMValueRef test, LLVMValueRef position);
