// Builds the body of a loop that reads arrays, computes on their elements, and stores or
// accumulates the result.
#pragma once

#include "mutators/toolkit/control_flow/accumulators.h"
#include "mutators/toolkit/control_flow/arrays.h"

enum { TARGET = 0, ARRAY_COUNT = 3, MOST_ACCUMULATORS = 2 };

struct array_loop {
    struct array arrays[ARRAY_COUNT]; // Only the target is written.
    bool writes;
    struct cursor cursor;
    unsigned accumulator_count;
    struct accumulator accumulators[MOST_ACCUMULATORS];
};

LLVMTypeRef element_type(mutation *m);
void draw_arrays(mutation *m, struct array_loop *body, struct array model, unsigned positions);

// The type of a value to carry: mostly the elements' or a wider one.
LLVMTypeRef accumulator_type(mutation *m, const struct array_loop *body);

// After loop_enter: hides the carried values that the body must not read.
void begin_body(mutation *m, const struct array_loop *body, const struct loop *loop);

// A few operations on elements near the cursor and on live values.
LLVMValueRef compute_element(mutation *m, const struct array_loop *body);

// A test that often holds for few elements, or for most.
LLVMValueRef test_element(mutation *m, const struct array_loop *body, LLVMValueRef value);

// Stores and accumulates `value` and others, perhaps under conditions.
void finish_body(mutation *m, struct array_loop *body, LLVMValueRef value);

// Call it after the loop. It makes what the loop wrote reach the output.
void observe_array_loop(mutation *m, const struct array_loop *body);
