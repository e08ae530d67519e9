// Integer and pointer arithmetic on single lanes.
#pragma once

#include "ir/instructions.h"
#include "oracles/interpreter/machine/machine.h"

enum integer_code {
    INT_ADD,
    INT_SUB,
    INT_MUL,
    INT_SHL,
    INT_LSHR,
    INT_ASHR,
    INT_AND,
    INT_OR,
    INT_XOR,
    INT_UDIV,
    INT_SDIV,
    INT_UREM,
    INT_SREM,
    INT_UMIN,
    INT_UMAX,
    INT_SMIN,
    INT_SMAX,
    INT_UADD_SAT,
    INT_SADD_SAT,
    INT_USUB_SAT,
    INT_SSUB_SAT,
    INT_USHL_SAT,
    INT_SSHL_SAT,
    INT_CLMUL,
    // One operand, which callers pass twice.
    INT_ABS,
    INT_CTPOP,
    INT_CTLZ,
    INT_CTTZ,
    INT_BSWAP,
    INT_BITREVERSE,
    // Three operands.
    INT_FSHL,
    INT_FSHR,
};

struct integer_operation {
    enum integer_code code;
    unsigned flags;
    const struct type *type; // A scalar.
    const cell *left, *right, *amount;
};

// integers.c. `out` may be an operand.
void vm_integer(struct machine *vm, const struct integer_operation *operation, cell *out);
void vm_get_number(const struct type *type, const cell *lane, bool is_signed, mpz_ptr number);
// Wraps `number`, which it changes, to the type.
void vm_put_number(const struct type *type, mpz_ptr number, cell *out);
bool vm_number_fits(mpz_srcptr number, unsigned bits, bool is_signed);
void vm_saturate(mpz_ptr number, unsigned bits, bool is_signed);

// known_bits.c: for operands that are neither all fixed nor poison.
void vm_unfixed_integer(struct machine *vm, const struct integer_operation *operation, cell *out);
// The least and the greatest value that a lane may have.
void vm_bounds(const struct type *type, const cell *lane, bool is_signed, mpz_ptr least,
               mpz_ptr greatest);
// A value that is one of two, and nobody knows which.
void vm_either(struct machine *vm, const cell *first, const cell *second, uint64_t cells,
               struct taint choice, cell *out);

// comparisons.c
cell vm_compare(struct machine *vm, LLVMIntPredicate predicate, const struct type *type,
                const cell *left, const cell *right);

// addresses.c: these return false where addresses give no more than their known bits do.
bool vm_address_arithmetic(struct machine *vm, const struct integer_operation *operation,
                           cell *out);
bool vm_compare_addresses(struct machine *vm, LLVMIntPredicate predicate, const struct type *type,
                          const cell *left, const cell *right, cell *out);
// The words of a jmp_buf are addresses from this offset on, though natively they may hold anything.
#define JUMP_WORD_OFFSET UINT64_C(0xa5c39e8000000000)
// Whether an address at this offset from its object is sure to be positive and not to have wrapped.
static inline bool offset_cannot_wrap(int128 offset) {
    return offset > -4096 && offset < (int128)1 << 62;
}

// calls/exceptions.c
bool vm_compare_selectors(LLVMIntPredicate predicate, const cell *left, const cell *right,
                          cell *out);

static inline bool predicate_is_signed(LLVMIntPredicate predicate) {
    return predicate >= LLVMIntSGT;
}

// The answer of a predicate where `order` is negative, zero or positive, as from strcmp.
static inline bool predicate_holds(LLVMIntPredicate predicate, int order) {
    // For each predicate from LLVMIntEQ on, a digit with a bit each for less, equal and greater.
    const uint32_t table = 03164316452;
    return table >> (3 * (predicate - LLVMIntEQ) + 1 + (order > 0) - (order < 0)) & 1;
}
