// One change of type, and what it makes of other types and of constants.
#pragma once

#include "ir/libllvm/llvm.h"

struct type_change {
    enum {
        REPLACE_SCALAR, // `from` becomes `to`.
        // `from` loses `count` elements, starting at `first`. A struct loses its name.
        DROP_ELEMENTS,
        UNWRAP_ELEMENT, // `from` becomes its only element.
    } kind;
    LLVMTypeRef from, to; // Where `from` is a vector, all vectors of its length change alike.
    unsigned first, count;
};

enum { ELEMENT_DROPPED = -1, ELEMENT_UNWRAPPED = -2 };

LLVMTypeRef changed_type(const struct type_change *change, LLVMTypeRef type);

// Numbers keep their value as far as it fits. What cannot be carried over becomes zero.
LLVMValueRef changed_constant(const struct type_change *change, LLVMValueRef constant);

// Where an element of a value of `type` goes.
int64_t changed_index(const struct type_change *change, LLVMTypeRef type, uint64_t index);
