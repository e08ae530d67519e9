// Arithmetic on fixed integers of up to 64 bits. It is only a faster way to what integers.c
// computes, and leaves to that file every case that is poison, undefined or rare.
#pragma once

#include "oracles/interpreter/ops/integers.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Operands are shifted to the top of the word, where the processor's overflow flags apply.
ALWAYS_INLINE bool narrow_overflows(enum integer_code code, unsigned flags, unsigned bits,
                                    uint64_t left, uint64_t right) {
    const uint64_t high_left = left << (64 - bits), high_right = right << (64 - bits);
    uint64_t as_unsigned;
    int64_t as_signed;
    switch (code) {
    case INT_ADD:
        return (flags & FLAG_NSW &&
                __builtin_add_overflow((int64_t)high_left, (int64_t)high_right, &as_signed)) ||
               (flags & FLAG_NUW && __builtin_add_overflow(high_left, high_right, &as_unsigned));
    case INT_SUB:
        return (flags & FLAG_NSW &&
                __builtin_sub_overflow((int64_t)high_left, (int64_t)high_right, &as_signed)) ||
               (flags & FLAG_NUW && left < right);
    default:
        return (flags & FLAG_NSW &&
                __builtin_mul_overflow((int64_t)high_left, sign_extend(right, bits), &as_signed)) ||
               (flags & FLAG_NUW && __builtin_mul_overflow(high_left, right, &as_unsigned));
    }
}

ALWAYS_INLINE bool narrow_shift(enum integer_code code, unsigned flags, unsigned bits,
                                uint64_t left, uint64_t right, uint64_t *out) {
    if (right >= bits)
        return false;
    if (code != INT_SHL) {
        *out = code == INT_LSHR ? left >> right : (uint64_t)(sign_extend(left, bits) >> right);
        return !(flags & FLAG_EXACT && left & low_bits(right));
    }
    *out = left << right;
    return !(flags & FLAG_NUW && (*out & low_bits(bits)) >> right != left) &&
           !(flags & FLAG_NSW && sign_extend(*out, bits) >> right != sign_extend(left, bits));
}

ALWAYS_INLINE bool narrow_divide(enum integer_code code, unsigned flags, unsigned bits,
                                 uint64_t left, uint64_t right, uint64_t *out) {
    const int64_t signed_left = sign_extend(left, bits), signed_right = sign_extend(right, bits);
    const bool is_signed = code == INT_SDIV || code == INT_SREM;
    if (!right || (is_signed && signed_right == -1))
        return false;
    const uint64_t quotient = is_signed ? (uint64_t)(signed_left / signed_right) : left / right;
    const uint64_t rest = is_signed ? (uint64_t)(signed_left % signed_right) : left % right;
    *out = code == INT_UDIV || code == INT_SDIV ? quotient : rest;
    return !(flags & FLAG_EXACT && rest);
}

// The caller masks the result to its width.
ALWAYS_INLINE bool narrow_integer(enum integer_code code, unsigned flags, unsigned bits,
                                  uint64_t left, uint64_t right, uint64_t *out) {
    switch (code) {
    case INT_ADD:
    case INT_SUB:
    case INT_MUL:
        *out = code == INT_ADD ? left + right : code == INT_SUB ? left - right : left * right;
        return !flags || !narrow_overflows(code, flags, bits, left, right);
    case INT_SHL:
    case INT_LSHR:
    case INT_ASHR:
        return narrow_shift(code, flags, bits, left, right, out);
    case INT_AND:
        *out = left & right;
        return true;
    case INT_OR:
        *out = left | right;
        return !(flags & FLAG_DISJOINT && left & right);
    case INT_XOR:
        *out = left ^ right;
        return true;
    case INT_UDIV:
    case INT_SDIV:
    case INT_UREM:
    case INT_SREM:
        return narrow_divide(code, flags, bits, left, right, out);
    case INT_UMIN:
    case INT_UMAX:
        *out = (left < right) == (code == INT_UMIN) ? left : right;
        return true;
    case INT_SMIN:
    case INT_SMAX:
        *out = (sign_extend(left, bits) < sign_extend(right, bits)) == (code == INT_SMIN) ? left
                                                                                          : right;
        return true;
    case INT_ABS:
        *out = sign_extend(left, bits) < 0 ? -left : left;
        return left != UINT64_C(1) << (bits - 1);
    case INT_CTPOP:
        *out = __builtin_popcountll(left);
        return true;
    case INT_CTLZ:
        *out = left ? __builtin_clzll(left) - (64 - bits) : 0;
        return left != 0;
    case INT_CTTZ:
        *out = left ? __builtin_ctzll(left) : 0;
        return left != 0;
    case INT_BSWAP:
        *out = __builtin_bswap64(left) >> (64 - bits);
        return true;
    default:
        return false;
    }
}

ALWAYS_INLINE uint64_t narrow_funnel(enum integer_code code, unsigned bits, uint64_t high,
                                     uint64_t low, uint64_t amount) {
    amount %= bits;
    return (uint64_t)(((uint128)high << bits | low) >> (code == INT_FSHL ? bits - amount : amount));
}

ALWAYS_INLINE bool narrow_compare(LLVMIntPredicate predicate, unsigned bits, uint64_t left,
                                  uint64_t right) {
    const uint64_t bias = (uint64_t)predicate_is_signed(predicate) << (bits - 1);
    left ^= bias;
    right ^= bias;
    return predicate_holds(predicate, (left > right) - (left < right));
}
