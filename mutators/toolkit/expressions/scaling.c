#include "mutators/toolkit/expressions/scaling.h"

#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

#include <math.h>

static LLVMValueRef real_constant(LLVMTypeRef type, double value) {
    return ir_constant_splat(type, LLVMConstReal(ir_scalar_type(type), value));
}

// A number that fits in `bits` bits.
static LLVMValueRef shrunk(mutation *m, LLVMValueRef value, unsigned bits, bool is_signed) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return build_binary(m, is_signed ? "ashr" : "lshr", value,
                        int_constant(type, ir_lane_bits(type) - MAX(bits, 1)));
}

LLVMValueRef build_fixed_point(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned bits = ir_lane_bits(type);
    if (!is_integral(type) || bits < 4 || bits > 128)
        return NULL;
    // A quotient is computed in twice the width, and no library divides more than 128 bits.
    bool divides = bits <= 64 && rng_percent(m->rng, 35);
    bool is_signed = rng_percent(m->rng, 50), saturates = rng_percent(m->rng, 70);
    unsigned most = bits - is_signed;
    unsigned scale =
        rng_percent(m->rng, 25) ? most * rng_below(m->rng, 2) : rng_below(m->rng, most);
    LLVMValueRef left = build_operand(m, type, depth), right = any_value(m, type);
    unsigned split = rng_below(m->rng, scale + 1);
    if (divides) {
        right = safe_divisor(m, shrunk(m, right, bits / 2, is_signed));
        left = shrunk(m, left, saturates ? bits / 2 : MIN(bits / 2, bits - scale), is_signed);
        left = LLVMBuildMul(m->builder, left, right, "");
    } else {
        if (!saturates || rng_percent(m->rng, 30))
            right = shrunk(m, right, scale, is_signed);
        left = LLVMBuildAnd(m->builder, left, mask_constant(type, split, bits), "");
        right = LLVMBuildAnd(m->builder, right, mask_constant(type, scale - split, bits), "");
    }
    g_autofree char *name = g_strdup_printf("llvm.%c%s.fix%s", is_signed ? 's' : 'u',
                                            divides ? "div" : "mul", saturates ? ".sat" : "");
    return call_overloaded(m, name,
                           (LLVMValueRef[]){left, right, int_constant(int_type(m, 32), scale)}, 3);
}

static LLVMValueRef limit_by(mutation *m, LLVMValueRef value, bool is_upper, LLVMValueRef limit) {
    bool is_real = is_floating(LLVMTypeOf(value));
    if (rng_percent(m->rng, 65)) {
        static const char *const names[2][2] = {{"llvm.smax", "llvm.smin"},
                                                {"llvm.maxnum", "llvm.minnum"}};
        return build_binary(m, names[is_real][is_upper], value, limit);
    }
    static const char *const tests[2][2] = {{"sgt", "slt"}, {"fogt", "folt"}};
    return LLVMBuildSelect(m->builder, build_binary(m, tests[is_real][is_upper], value, limit),
                           value, limit, "");
}

static LLVMValueRef clamp(mutation *m, LLVMValueRef value, LLVMValueRef low, LLVMValueRef high) {
    bool upper_first = rng_percent(m->rng, 50);
    value = limit_by(m, value, upper_first, upper_first ? high : low);
    return limit_by(m, value, !upper_first, upper_first ? low : high);
}

LLVMValueRef saturate_to(mutation *m, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef wide = LLVMTypeOf(value);
    bool is_signed = rng_percent(m->rng, 55);
    unsigned bits =
        rng_percent(m->rng, 85) ? ir_lane_bits(type) : rng_between(m->rng, 1, ir_lane_bits(type));
    LLVMValueRef high = mask_constant(wide, 0, bits - is_signed);
    LLVMValueRef limits[] = {is_signed ? LLVMConstNot(high) : LLVMConstNull(wide), high};
    if (rng_percent(m->rng, 20)) {
        LLVMValueRef *limit = &limits[rng_below(m->rng, 2)];
        *limit = LLVMBuildAdd(m->builder, *limit, random_constant_within(m, wide, -1, 1), "");
    }
    value = !is_signed && rng_percent(m->rng, 30) ? build_binary(m, "llvm.umin", value, limits[1])
                                                  : clamp(m, value, limits[0], limits[1]);
    return LLVMBuildIntCast2(m->builder, value, type, is_signed, "");
}

// A floating-point value that is sure to fit a signed integer of this width.
static LLVMValueRef real_within(mutation *m, LLVMTypeRef real, unsigned bits, unsigned depth) {
    unsigned most = MIN(bits - 2, ir_lane_bits(real) == 16 ? 15 : 100);
    double limit = ldexp(1, (int)(rng_percent(m->rng, 60) ? most : rng_between(m->rng, 1, most)));
    LLVMValueRef low = real_constant(real, rng_percent(m->rng, 70) ? -limit : 0);
    return clamp(m, build_operand(m, real, depth), low,
                 real_constant(real, limit - rng_below(m->rng, 2)));
}

static LLVMValueRef rounded_to_integer(mutation *m, LLVMTypeRef real, unsigned depth) {
    static const char *const names[] = {"llvm.lrint", "llvm.lround", "llvm.llrint", "llvm.llround"};
    unsigned choice = rng_below(m->rng, G_N_ELEMENTS(names));
    if (ir_is_vector(real)) // Not every version has lround of vectors.
        choice &= ~1U;
    unsigned bits = choice < 2 && rng_percent(m->rng, 60) ? 32 : 64;
    LLVMValueRef value = real_within(m, real, bits, depth);
    return call_on_two_types(m, names[choice], shaped_like(real, int_type(m, bits)), real, &value,
                             1);
}

LLVMValueRef build_clamped(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!is_integral(type) || ir_lane_bits(type) < 4 || ir_lane_bits(type) > 64)
        return NULL;
    LLVMTypeRef wide = wider_type(m, type);
    if (ir_lane_bits(wide) <= 32 && rng_percent(m->rng, 40))
        wide = wider_type(m, wide);
    LLVMTypeRef lane = random_float_type(m), real = shaped_like(type, lane);
    if (!swarm_allows(m, "floating-point", 30) || (ir_is_vector(type) && ir_lane_bits(lane) > 64))
        return saturate_to(m, build_expression(m, wide, depth / 2), type);
    if (rng_percent(m->rng, 35))
        return convert_number(m, rounded_to_integer(m, real, depth), type);
    if (rng_percent(m->rng, 30))
        wide = type;
    LLVMValueRef value = real_within(m, real, ir_lane_bits(wide), depth);
    value = LLVMBuildFPToSI(m->builder, value, wide, "");
    return wide == type ? value : saturate_to(m, value, type);
}

static LLVMValueRef scaled(mutation *m, LLVMValueRef value) {
    static const int reaches[] = {2, 30, 160, 1100, 17000};
    LLVMTypeRef type = LLVMTypeOf(value), power = shaped_like(type, int_type(m, 32));
    int reach = RNG_PICK(m->rng, reaches);
    LLVMValueRef exponent = random_constant_within(m, power, -reach, reach);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 15)
        exponent = convert_number(m, build_test(m, type, 0), power);
    else if (roll < 35)
        exponent = opaque_constant(m, exponent);
    else if (roll < 55)
        exponent = any_value(m, power);
    value = call_on_two_types(m, "llvm.ldexp", type, power, (LLVMValueRef[]){value, exponent}, 2);
    return rng_percent(m->rng, 25) ? scaled(m, value) : value;
}

// The exponent of a NaN or an infinity is unspecified.
static LLVMValueRef split(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), power = shaped_like(type, int_type(m, 32));
    LLVMValueRef pair = call_on_two_types(m, "llvm.frexp", type, power, &value, 1);
    LLVMValueRef fraction = LLVMBuildExtractValue(m->builder, pair, 0, "");
    if (rng_percent(m->rng, 35))
        return fraction;
    LLVMValueRef size = call_overloaded(m, "llvm.fabs", &value, 1);
    LLVMValueRef is_finite = build_binary(m, "folt", size, real_constant(type, INFINITY));
    LLVMValueRef exponent = LLVMBuildExtractValue(m->builder, pair, 1, "");
    exponent = LLVMBuildSelect(m->builder, is_finite, exponent, LLVMConstNull(power), "");
    return build_binary(m, "fadd", fraction, LLVMBuildSIToFP(m->builder, exponent, type, ""));
}

// The product is mostly exact, so that fusing does not matter.
static LLVMValueRef multiplied_and_added(mutation *m, LLVMValueRef value) {
    static const double factors[] = {1, -1, 2, -2, 0.5, 0, -0.0};
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef factor = real_constant(type, RNG_PICK(m->rng, factors));
    if (rng_percent(m->rng, 50))
        factor = opaque_constant(m, factor);
    return call_overloaded(m, "llvm.fmuladd", (LLVMValueRef[]){value, factor, any_value(m, type)},
                           3);
}

static LLVMValueRef in_bfloat(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    value = convert_number(m, value, shaped_like(type, LLVMBFloatTypeInContext(m->context)));
    return convert_number(m, rng_percent(m->rng, 70) ? operate_on(m, COMPUTATIONS, value) : value,
                          type);
}

LLVMValueRef build_rescaled_float(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!is_floating(type))
        return NULL;
    LLVMValueRef value = build_operand(m, type, depth);
    if (swarm_allows(m, "bfloat", 20) && rng_percent(m->rng, 60))
        return in_bfloat(m, value);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 15 && llvm_has(HAS_CANONICALIZE_ON_X86))
        return call_overloaded(m, "llvm.canonicalize", &value, 1);
    return (roll < 60 ? scaled : roll < 80 ? split : multiplied_and_added)(m, value);
}
