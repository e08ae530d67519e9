// Says a module in clang's C, one statement for an instruction. Poison and undef become zero, and
// most flags and attributes are left out, so whoever uses the result must check that it still does
// what is wanted.
#pragma once

#include "ir/libllvm/llvm.h"

// How much the program keeps from the optimizer. Each level includes those before it.
enum c_hiding {
    HIDES_NOTHING,
    HIDES_FUNCTIONS, // They are weak, so no caller learns anything about them.
    HIDES_FOLDS,     // What would fold reads a volatile operand, and unused results are stored.
    HIDES_MEMORY,    // Every load and store is volatile.
    HIDES_CONSTANTS, // Every constant operand of an operation is volatile.
    HIDING_COUNT,
};

struct c_style {
    enum c_hiding hiding;
    bool keeps_nsw; // As signed arithmetic.
    // The program also branches on every value. An operation that is undefined in C gives poison in
    // clang's IR, which is harmless there until it is used; with this, it always is.
    bool tests_values;
};

struct c_source {
    char *text;    // NULL where C cannot say it.
    char *refusal; // Then, what it cannot say: "invoke".
    bool needs_c23;
};

// The module must be valid. Its constrained operations are changed into plain ones.
struct c_source c_source_of(LLVMModuleRef module, struct c_style style);
void c_source_clear(struct c_source *source);
