// The operations whose operands all share one type: instructions and intrinsics alike.
#pragma once

#include "mutators/core/mutator.h"

enum operation_group {
    ARITHMETIC = 1 << 0,
    BITWISE = 1 << 1,
    SHIFTS = 1 << 2,
    DIVISIONS = 1 << 3,
    EXTREMA = 1 << 4,
    SATURATING = 1 << 5,
    INT_UNARY = 1 << 6,
    FUNNELS = 1 << 7,
    INT_COMPARES = 1 << 8,
    FLOAT_ARITHMETIC = 1 << 9,
    FLOAT_EXTREMA = 1 << 10,
    FLOAT_UNARY = 1 << 11,
    FLOAT_TERNARY = 1 << 12,
    FLOAT_COMPARES = 1 << 13,

    INT_BINARY = ARITHMETIC | BITWISE | SHIFTS | DIVISIONS | EXTREMA | SATURATING,
    FLOAT_BINARY = FLOAT_ARITHMETIC | FLOAT_EXTREMA,
    COMPARES = INT_COMPARES | FLOAT_COMPARES,
    INT_OPERATIONS = FLOAT_ARITHMETIC - 1,
    BINARY = INT_BINARY | FLOAT_BINARY,
    COMPUTATIONS = BINARY | INT_UNARY | FUNNELS | FLOAT_UNARY | FLOAT_TERNARY,
};

enum { MAX_ARITY = 3 };

struct operation {
    const char *name; // An opcode, a predicate (with an f before a floating one), or "llvm.NAME".
    enum operation_group group;
    unsigned arity;
    unsigned weight;
    LLVMOpcode opcode;
    unsigned predicate;
    bool takes_poison_flag; // A last i1 argument, which `arity` leaves out.
};

const struct operation *operation_named(const char *name);
const struct operation *operation_of(LLVMValueRef instruction); // NULL where it is none of them.

// One that works on the type, from those groups that have any.
const struct operation *random_operation(mutation *m, unsigned groups, LLVMTypeRef type);
bool operation_suits(const struct operation *operation, LLVMTypeRef type);

// Builds it on the operands as they are.
LLVMValueRef build_unguarded(mutation *m, const struct operation *operation,
                             const LLVMValueRef *operands);

// First brings a shift amount or a divisor into range, so that the result is defined.
LLVMValueRef build_operation(mutation *m, const struct operation *operation,
                             const LLVMValueRef *operands);
LLVMValueRef build_binary(mutation *m, const char *name, LLVMValueRef left, LLVMValueRef right);

// A second operand that suits the operation: mostly a constant for shifts and divisions.
LLVMValueRef partner_for(mutation *m, const struct operation *operation, LLVMTypeRef type);

// A random operation of the groups on `value` and on whatever else it needs.
LLVMValueRef operate_on(mutation *m, unsigned groups, LLVMValueRef value);

LLVMValueRef safe_shift_amount(mutation *m, LLVMValueRef amount);
LLVMValueRef safe_divisor(mutation *m, LLVMValueRef divisor);

// Calls an intrinsic that is overloaded on two types.
LLVMValueRef call_on_two_types(mutation *m, const char *name, LLVMTypeRef first, LLVMTypeRef second,
                               LLVMValueRef *arguments, unsigned count);
