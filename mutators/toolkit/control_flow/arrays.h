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
    LLVMValueRef needle;    // The value of one of its elements, for a search to find.
    struct carried *walker; // A pointer that moves with the position, or NULL.
};

// The current iteration's position in the arrays. `row` is NULL unless they have two dimensions.
struct cursor {
    unsigned length;       // The position is below this, or at most 2 past it.
    LLVMValueRef position; // Not negative.
    unsigned member;       // Which of the elements between two strides is meant.
    LLVMValueRef row;      // Below MOST_ROWS, and of the position's type.
};

// Makes an array that usually has the element type and the stride of `like`, and sometimes shares
// its memory. `like` must have at least an element type and a stride.
struct array draw_array(mutation *m, const struct array *like, unsigned positions);

LLVMValueRef address_at(mutation *m, const struct array *array, LLVMValueRef position);

// At or near the cursor.
LLVMValueRef address_near(mutation *m, const struct array *array, const struct cursor *cursor);
LLVMValueRef read_array(mutation *m, const struct array *array, const struct cursor *cursor);
void write_array(mutation *m, const struct array *array, const struct cursor *cursor,
                 LLVMValueRef value);
