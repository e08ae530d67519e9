// What LLVM's x86-64 code calls and libgcc does not have. Cases have one thread, so the atomic
// operations are plain ones. All are weak, as a newer libgcc or the case itself may define some.
#include "oracles/runtime/runtime.h"

#include <string.h>

typedef unsigned __int128 uint128;

// The C name differs from the symbol, as compilers keep these names for their built-ins.
#define HELPER(result, name, parameters)                                                           \
    __attribute__((weak)) result dv##name parameters __asm__(#name);                               \
    result dv##name parameters

// Rounds to nearest even, to a 16-bit format. Every other format converts to __float128 exactly.
static uint16_t narrow_float(__float128 value, int exponent_bits) {
    enum { WIDE_FRACTION = 112, WIDE_BIAS = 16383, WIDE_SPECIAL = 0x7fff };
    const int fraction_bits = 15 - exponent_bits, special = (1 << exponent_bits) - 1;
    uint128 bits;
    memcpy(&bits, &value, sizeof bits);
    const uint16_t sign = (uint16_t)(bits >> 127 << 15), infinity = special << fraction_bits;
    const int wide_exponent = (int)(bits >> WIDE_FRACTION) & WIDE_SPECIAL;
    const uint128 one = (uint128)1 << WIDE_FRACTION, fraction = bits & (one - 1);
    int dropped = WIDE_FRACTION - fraction_bits;
    if (wide_exponent == WIDE_SPECIAL && fraction)
        return sign | infinity | 1 << (fraction_bits - 1) | (uint16_t)(fraction >> dropped);

    int exponent = wide_exponent - WIDE_BIAS + special / 2;
    if (exponent >= special)
        return sign | infinity;
    if (exponent < 1) {
        dropped += 1 - exponent;
        exponent = 1;
    }
    if (dropped > WIDE_FRACTION + 1)
        return sign;
    const uint128 significand = one | fraction, halfway = (uint128)1 << (dropped - 1);
    const uint128 kept = (significand + halfway - 1 + (significand >> dropped & 1)) >> dropped;
    return sign | (uint16_t)(((exponent - 1) << fraction_bits) + kept);
}

static float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// A bfloat travels in the low bits of an SSE register, as those of a float do.
static float to_bfloat(__float128 value) {
    return float_from_bits(narrow_float(value, 8));
}

HELPER(float, __truncsfbf2, (float value)) {
    return to_bfloat(value);
}

HELPER(float, __truncdfbf2, (double value)) {
    return to_bfloat(value);
}

HELPER(float, __truncxfbf2, (long double value)) {
    return to_bfloat(value);
}

HELPER(float, __trunctfbf2, (__float128 value)) {
    return to_bfloat(value);
}

HELPER(float, __extendbfsf2, (float carrier)) {
    uint32_t bits;
    memcpy(&bits, &carrier, sizeof bits);
    return float_from_bits(bits << 16);
}

HELPER(uint16_t, __gnu_f2h_ieee, (float value)) {
    return narrow_float(value, 5);
}

// With its fields moved to their places in a float, a finite half is 2^112 too small.
HELPER(float, __gnu_h2f_ieee, (uint32_t bits)) {
    const uint32_t moved = (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
    return (bits & 0x7c00) == 0x7c00 ? float_from_bits(moved | 0x7f800000)
                                     : float_from_bits(moved) * 0x1p112F;
}

HELPER(int64_t, __mulodi4, (int64_t left, int64_t right, int *overflow)) {
    int64_t product;
    *overflow = __builtin_mul_overflow(left, right, &product);
    return product;
}

// On magnitudes, as clang would compile the signed built-in to a call of this very function.
HELPER(uint128, __muloti4, (__int128 left, __int128 right, int *overflow)) {
    const uint128 a = left < 0 ? -(uint128)left : (uint128)left;
    const uint128 b = right < 0 ? -(uint128)right : (uint128)right;
    const uint128 largest = ((uint128)1 << 127) - ((left < 0) == (right < 0));
    *overflow = a != 0 && b > largest / a;
    return (uint128)left * (uint128)right;
}

HELPER(void, __atomic_load, (size_t size, const void *from, void *to)) {
    memmove(to, from, size);
}

HELPER(void, __atomic_store, (size_t size, void *to, const void *from)) {
    memmove(to, from, size);
}

HELPER(void, __atomic_exchange, (size_t size, char *place, const char *value, char *old)) {
    for (size_t i = 0; i < size; i++) {
        const char byte = place[i];
        place[i] = value[i];
        old[i] = byte;
    }
}

HELPER(bool, __atomic_compare_exchange,
       (size_t size, void *place, void *expected, const void *desired)) {
    const bool equal = memcmp(place, expected, size) == 0;
    memmove(equal ? place : expected, equal ? desired : place, size);
    return equal;
}

// Smaller atomics are instructions, or go through the four above where they are misaligned.
#define ATOMIC_UPDATES(X)                                                                          \
    X(__atomic_store_16, value)                                                                    \
    X(__atomic_exchange_16, value)                                                                 \
    X(__atomic_fetch_add_16, old + value)                                                          \
    X(__atomic_fetch_sub_16, old - value)                                                          \
    X(__atomic_fetch_and_16, (old & value))                                                        \
    X(__atomic_fetch_or_16, old | value)                                                           \
    X(__atomic_fetch_xor_16, old ^ value)                                                          \
    X(__atomic_fetch_nand_16, ~(old & value))

#define DEFINE_UPDATE(name, updated)                                                               \
    HELPER(uint128, name, (uint128 * place, uint128 value)) {                                      \
        const uint128 old = *place;                                                                \
        *place = updated;                                                                          \
        return old;                                                                                \
    }
ATOMIC_UPDATES(DEFINE_UPDATE)

HELPER(uint128, __atomic_load_16, (const uint128 *place)) {
    return *place;
}

HELPER(bool, __atomic_compare_exchange_16, (void *place, void *expected, uint128 desired)) {
    return dv__atomic_compare_exchange(sizeof desired, place, expected, &desired);
}

#define ELEMENT_SIZES(X) X(1) X(2) X(4) X(8) X(16)

// The length may be passed as an i32. At a safepoint, each pointer comes as a base and an offset.
#define DEFINE_COPY(operation, size)                                                               \
    HELPER(void, __llvm_##operation##_element_unordered_atomic_##size,                             \
           (void *to, const void *from, uint32_t length)) {                                        \
        memmove(to, from, length);                                                                 \
    }                                                                                              \
    HELPER(void, __llvm_##operation##_element_unordered_atomic_safepoint_##size,                   \
           (char *to, ptrdiff_t to_offset, const char *from, ptrdiff_t from_offset,                \
            uint32_t length)) {                                                                    \
        memmove(to + to_offset, from + from_offset, length);                                       \
    }
#define DEFINE_ELEMENT_HELPERS(size)                                                               \
    DEFINE_COPY(memcpy, size)                                                                      \
    DEFINE_COPY(memmove, size)                                                                     \
    HELPER(void, __llvm_memset_element_unordered_atomic_##size,                                    \
           (void *to, int byte, uint32_t length)) {                                                \
        memset(to, byte, length);                                                                  \
    }
ELEMENT_SIZES(DEFINE_ELEMENT_HELPERS)

#define ROW(name) {#name, (void (*)(void))dv##name},
#define UPDATE_ROW(name, updated) ROW(name)
#define ELEMENT_ROWS(size)                                                                         \
    ROW(__llvm_memcpy_element_unordered_atomic_##size)                                             \
    ROW(__llvm_memmove_element_unordered_atomic_##size)                                            \
    ROW(__llvm_memcpy_element_unordered_atomic_safepoint_##size)                                   \
    ROW(__llvm_memmove_element_unordered_atomic_safepoint_##size)                                  \
    ROW(__llvm_memset_element_unordered_atomic_##size)

// clang-format off
const struct dv_helper dv_helpers[] = {
    ROW(__truncsfbf2) ROW(__truncdfbf2) ROW(__truncxfbf2) ROW(__trunctfbf2) ROW(__extendbfsf2)
    ROW(__gnu_f2h_ieee) ROW(__gnu_h2f_ieee) ROW(__mulodi4) ROW(__muloti4)
    ROW(__atomic_load) ROW(__atomic_store) ROW(__atomic_exchange) ROW(__atomic_compare_exchange)
    ROW(__atomic_load_16) ROW(__atomic_compare_exchange_16)
    ATOMIC_UPDATES(UPDATE_ROW)
    ELEMENT_SIZES(ELEMENT_ROWS)
    {NULL, NULL},
};
// clang-format on
