// Builds a loop in three parts: loop_carry for each value, loop_enter and the body, loop_close.
#pragma once

#include "mutators/toolkit/control_flow/joins.h"

enum { MOST_CARRIED = 12 }; // Of which MOST_PHIS may be results.

struct carried {
    LLVMValueRef start, phi;
    LLVMValueRef next; // The body sets it.
    bool is_result;    // It has a phi in the join.
};

// The first carried value is the counter. The loop goes on while `counter predicate limit`.
struct loop {
    struct join *join; // Where it ends.
    LLVMIntPredicate predicate;
    LLVMValueRef limit; // The counter is converted to its type.
    bool tests_first;   // In the header, or else in the latch.
    bool tests_next;    // The latch looks at the counter's next value.
    bool is_guarded;    // The start is tested before the loop.
    bool breaks;        // The body will have an exit of its own.
    // Its values do not depend on each other, and only their final updates leave the loop. The
    // vectorizer needs that.
    bool is_tame;
    LLVMBasicBlockRef header;
    unsigned count;
    struct carried values[MOST_CARRIED];
};

struct carried *loop_carry(mutation *m, struct loop *loop, LLVMValueRef start, bool is_result);

// Moves the place to the body, with the phis live.
void loop_enter(mutation *m, struct loop *loop);

// A further exit from the middle of the body.
void loop_break_if(mutation *m, struct loop *loop, LLVMValueRef condition);

void loop_close(mutation *m, struct loop *loop);

// Removes from m->live all but the scalars that could be a vector's elements.
void withdraw_all_but_lanes(mutation *m);

// Sets `next` of every value but the counter, as inductions, reductions of `input`, and values
// that lag behind or trade places.
void advance_recurrences(mutation *m, struct loop *loop, LLVMValueRef input);

// An integer from 0 to `most`, which is one less than a power of two, that varies with the input.
LLVMValueRef small_number(mutation *m, LLVMTypeRef type, unsigned most);
