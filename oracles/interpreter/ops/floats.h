// IEEE 754 arithmetic on single lanes, in every format.
#pragma once

#include "oracles/interpreter/machine/machine.h"

#include <mpfr.h>

enum float_code {
    FLOAT_ADD,
    FLOAT_SUB,
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_REM,
    FLOAT_POW,
    FLOAT_MINNUM,
    FLOAT_MAXNUM,
    FLOAT_MINIMUM,
    FLOAT_MAXIMUM,
    FLOAT_MINIMUMNUM,
    FLOAT_MAXIMUMNUM,
    FLOAT_COPYSIGN,
    // One operand.
    FLOAT_NEGATE,
    FLOAT_ABS,
    FLOAT_CONVERT,
    FLOAT_SCALE,
    FLOAT_FLOOR,
    FLOAT_CEIL,
    FLOAT_TRUNC,
    FLOAT_ROUND,
    FLOAT_ROUND_EVEN,
    FLOAT_SQRT,
    FLOAT_EXP,
    FLOAT_EXP2,
    FLOAT_LOG,
    FLOAT_LOG2,
    FLOAT_SIN,
    FLOAT_COS,
    // Three operands.
    FLOAT_FMA,
    FLOAT_MULADD,
};

// The bits of llvm.is.fpclass and nofpclass.
enum float_class {
    CLASS_SIGNALLING = 1 << 0,
    CLASS_QUIET = 1 << 1,
    CLASS_NAN = CLASS_SIGNALLING | CLASS_QUIET,
    CLASS_INFINITE = 1 << 2 | 1 << 9,
    CLASS_NORMAL = 1 << 3 | 1 << 8,
    CLASS_SUBNORMAL = 1 << 4 | 1 << 7,
    CLASS_ZERO = 1 << 5 | 1 << 6,
    CLASS_NEGATIVE = 0xf << 2,
    CLASS_POSITIVE = 0xf << 6,
    CLASS_ANY = (1 << 10) - 1,
};

// Enough that a result cut off here, with a note of whether it was exact, rounds as the exact one.
enum { WORKING_PRECISION = 128 };

struct real {
    uint128 bits, unfixed;
};

static inline struct real real_of(const struct type *type, const cell *lane) {
    struct real real = {lane->bits, lane->unfixed};
    if (type->words == 2) {
        real.bits |= (uint128)lane[1].bits << 64;
        real.unfixed |= (uint128)lane[1].unfixed << 64;
    }
    real.bits &= ~real.unfixed;
    return real;
}

static inline uint128 sign_bit(const struct float_format *format) {
    return (uint128)1 << (format->bits - 1);
}

// reals.c
// Every class that some choice of the unfixed bits gives.
unsigned vm_float_classes(const struct float_format *format, struct real real);
// The values that a real may have, if it is a NaN or only its sign is open; else returns 0.
unsigned vm_real_choices(const struct float_format *format, struct real real, uint128 choices[2]);
void vm_unpack_real(const struct float_format *format, uint128 bits, mpfr_ptr number);
// Rounds to nearest. *is_inexact says whether `number` was already cut short, and then the result.
struct real vm_pack_real(const struct float_format *format, mpfr_srcptr number, bool *is_inexact);
void vm_put_real(const struct type *type, struct real real, struct taint taint, cell *out);

struct float_operation {
    enum float_code code;
    LLVMFastMathFlags flags;
    const struct type *type, *from; // Scalars.
    const cell *in[3];
    long scale; // The power of two, for FLOAT_SCALE.
};

// floats.c. `out` may be an operand.
void vm_float(struct machine *vm, const struct float_operation *operation, cell *out);
// Applies nnan, ninf and nsz to an operand or a result.
void vm_apply_fast_math(struct machine *vm, LLVMFastMathFlags flags, const struct type *type,
                        cell *lane);

static inline unsigned float_operand_count(enum float_code code) {
    return code >= FLOAT_FMA ? 3 : code >= FLOAT_NEGATE ? 1 : 2;
}

static inline double host_arithmetic(enum float_code code, double left, double right) {
    return code == FLOAT_ADD   ? left + right
           : code == FLOAT_SUB ? left - right
           : code == FLOAT_MUL ? left * right
                               : left / right;
}

// The four basic operations on the processor. Returns false for a NaN.
static inline bool host_double(enum float_code code, uint64_t left, uint64_t right, uint64_t *out) {
    union {
        uint64_t bits;
        double value;
    } first = {left}, second = {right};
    first.value = host_arithmetic(code, first.value, second.value);
    *out = first.bits;
    return !__builtin_isnan(first.value);
}

static inline unsigned float_classes_banned_by(LLVMFastMathFlags flags) {
    return (flags & LLVMFastMathNoNaNs ? CLASS_NAN : 0) |
           (flags & LLVMFastMathNoInfs ? CLASS_INFINITE : 0);
}
