// Arrays that a loop walks through, and that may overlap.
#pragma once

#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/buffers.h"

enum { MOST_STRIDE = 5, MOST_ROWS = 6 };

struct array {
    LLVMTypeRef element;
    struct buffer buffer;
    LLVMValueRef base;      // The address for position 0.
    int stride;             // In elements.
    LLVMValueRef scale;     // A further factor, 1 or 2, that is known only at run time; or NULL.
    bool is_plain;          // The compiler can tell that every position is within the object.
    LLVMValueRef needle;    // One of its elements.
    struct carried *walker; // A pointer that moves with the position, or NULL.
};

// Where the body is. `row` is NULL unless the arrays have two dimensions.
struct cursor {
    unsigned length;       // The position is below this, or at most 2 past it.
    LLVMValueRef position; // Not negative.
    unsigned member;       // Which of the elements between two strides is meant.
    LLVMValueRef row;      // Below MOST_ROWS, and of the position's type.
};

// Mostly with the element type, the stride or the memory of `like`, which has at least the first
// two.
struct array draw_array(mutation *m, const struct array *like, unsigned positions);

LLVMValueRef address_at(mutation *m, const struct array *array, LLVMValueRef position);

// At or near the cursor.
LLVMValueRef address_near(mutation *m, const struct array *array, const struct cursor *cursor);
LLVMValueRef read_array(mutation *m, const struct array *array, const struct cursor *cursor);
void write_array(mutation *m, const struct array *array, const struct cursor *cursor,
                 LLVMValueRef value);
