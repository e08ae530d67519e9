#include <float.h>
#include <math.h>

#include "harness/import/driver/draw.h"
#include "ir/constants.h"

enum { SMALL_BOUND = 9 };

// The bits of nofpclass (LangRef, llvm.is.fpclass).
enum {
    CLASS_NAN = 3,
    CLASS_NEGATIVE_INFINITY = 4,
    CLASS_NEGATIVE_NORMAL = 8,
    CLASS_NEGATIVE_ZERO = 32,
    CLASS_POSITIVE_ZERO = 64,
    CLASS_POSITIVE_SUBNORMAL = 128,
    CLASS_POSITIVE_NORMAL = 256,
    CLASS_POSITIVE_INFINITY = 512,
};

static int64_t code_integer(struct draw *draw) {
    const GArray *integers = draw->ctx->integers;
    return integers->len ? g_array_index(integers, int64_t, rng_below(&draw->rng, integers->len))
                         : 0;
}

static void fill_signed(uint64_t *words, unsigned count, uint64_t value) {
    for (unsigned i = 0; i < count; i++)
        words[i] = i == 0 ? value : -(value >> 63);
}

// A power of two, one less, or the complement of either. The top bit gives the signed extremes.
static void fill_boundary(struct rng *rng, uint64_t *words, unsigned count, unsigned bits) {
    unsigned bit = rng_percent(rng, 60) ? bits - 1 : rng_below(rng, bits);
    bool one_less = rng_percent(rng, 50);
    uint64_t flip = rng_percent(rng, 20) ? UINT64_MAX : 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t power = i == bit / 64 ? UINT64_C(1) << bit % 64 : 0;
        words[i] = (one_less && i <= bit / 64 ? power - 1 : power) ^ flip;
    }
}

static void fill_integer(struct draw *draw, uint64_t *words, unsigned count, unsigned bits) {
    struct rng *rng = &draw->rng;
    if (rng_percent(rng, draw->small_percent)) {
        uint64_t from_code = code_integer(draw);
        bool suits = from_code < 128 && rng_percent(rng, 20);
        fill_signed(words, count, suits ? from_code : rng_below(rng, SMALL_BOUND));
        return;
    }
    unsigned choice = rng_below(rng, 100);
    if (choice < 35) {
        uint64_t from_code = code_integer(draw);
        fill_signed(words, count, from_code + (choice < 20 ? 0 : choice < 28 ? 1 : -1));
    } else if (choice < 60) {
        fill_boundary(rng, words, count, bits);
    } else if (choice < 75) {
        fill_signed(words, count, -(uint64_t)rng_below(rng, 4));
    } else {
        for (unsigned i = 0; i < count; i++)
            words[i] = rng_next(rng);
    }
}

static LLVMValueRef draw_integer(struct draw *draw, LLVMTypeRef type,
                                 const struct promises *promises) {
    unsigned bits = LLVMGetIntTypeWidth(type), count = (bits + 63) / 64;
    g_autofree uint64_t *words = g_new0(uint64_t, count);
    fill_integer(draw, words, count, bits);
    uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    uint64_t span = (promises->high - promises->low) & mask;
    if (promises->has_range && span)
        fill_signed(words, count, promises->low + ((words[0] - promises->low) & mask) % span);
    if (bits % 64)
        words[count - 1] &= (UINT64_C(1) << bits % 64) - 1;
    return ir_constant_from_bits(type, words);
}

static double any_real(struct draw *draw) {
    static const double boundaries[] = {0,      1,     0.5,     INFINITY, NAN,     0x1p31,  0x1p32,
                                        0x1p63, 65504, FLT_MAX, FLT_MIN,  DBL_MAX, DBL_MIN, 0.1};
    struct rng *rng = &draw->rng;
    const GArray *reals = draw->ctx->reals;
    if (rng_percent(rng, draw->small_percent))
        return rng_below(rng, 4 * SMALL_BOUND) / 4.0;
    unsigned choice = rng_below(rng, 100);
    if (choice < 25 && reals->len)
        return g_array_index(reals, double, rng_below(rng, reals->len));
    double magnitude = choice < 70 ? RNG_PICK(rng, boundaries) : (rng_next(rng) >> 11) * 0x1p-45;
    return rng_percent(rng, 40) ? -magnitude : magnitude;
}

static unsigned class_of(double real) {
    if (isnan(real))
        return CLASS_NAN;
    if (isinf(real))
        return real < 0 ? CLASS_NEGATIVE_INFINITY : CLASS_POSITIVE_INFINITY;
    if (real == 0)
        return signbit(real) ? CLASS_NEGATIVE_ZERO : CLASS_POSITIVE_ZERO;
    return real < 0 ? CLASS_NEGATIVE_NORMAL : CLASS_POSITIVE_NORMAL;
}

static LLVMValueRef draw_real(struct draw *draw, LLVMTypeRef type, unsigned excluded) {
    if (!(excluded & CLASS_POSITIVE_SUBNORMAL) && !rng_percent(&draw->rng, draw->small_percent) &&
        rng_percent(&draw->rng, 5))
        return ir_constant_from_bits(type, (const uint64_t[]){1, 0});
    double real = any_real(draw);
    for (unsigned attempt = 0; attempt < 32 && (class_of(real) & excluded); attempt++)
        real = any_real(draw);
    return LLVMConstReal(type, isnan(real) ? NAN : real);
}

LLVMValueRef draw_number(struct draw *draw, LLVMTypeRef type, const struct promises *promises) {
    return ir_is_float(type) ? draw_real(draw, type, promises->excluded_classes)
                             : draw_integer(draw, type, promises);
}
