// Draws constants to feed a function: numbers, and pointers to new globals of the right shape.
#pragma once

#include "harness/import/driver/shapes.h"
#include "support/rng.h"

struct buffer {
    LLVMValueRef global;
    LLVMValueRef pointer; // What was drawn: `lead` bytes into the global.
    uint64_t lead;
    const struct shape *shape;
    bool exclusive;      // No other pointer may be drawn into it.
    LLVMValueRef holder; // The buffer's global that holds `pointer`, if any, and where.
    uint64_t holder_offset;
};

struct draw {
    driver_context *ctx;
    struct rng rng;
    unsigned
        small_percent; // The percentage of numbers that are small, as counts and indices must be.
    GArray *buffers;   // struct buffer: each comes after those that it points to.
    unsigned depth;
    bool has_long_arrays;
};

bool can_draw(LLVMTypeRef type);

// Pointers outside address space 0 are null. `shape` may be NULL.
LLVMValueRef draw_value(struct draw *draw, LLVMTypeRef type, const struct promises *promises,
                        const struct shape *shape);

// Adds a buffer to draw->buffers and returns a copy of its entry.
struct buffer draw_buffer(struct draw *draw, const struct promises *promises,
                          const struct shape *shape);

// `size` bytes for an object of that shape, as a packed struct.
LLVMValueRef draw_contents(struct draw *draw, const struct shape *shape, uint64_t size);

// From numbers.c: a scalar integer or floating-point constant.
LLVMValueRef draw_number(struct draw *draw, LLVMTypeRef type, const struct promises *promises);
