#include "mutators/toolkit/expressions/expression.h"

#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/expressions/across_lanes.h"
#include "mutators/toolkit/expressions/bit_tricks.h"
#include "mutators/toolkit/expressions/idioms.h"
#include "mutators/toolkit/expressions/masks.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/scaling.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/expressions/x86.h"
#include "mutators/toolkit/toolkit.h"

LLVMTypeRef nearby_type(mutation *m) {
    LLVMValueRef value = rng_percent(m->rng, 78) ? pick_live(m, is_number) : NULL;
    m->last_picked = NULL; // Only its type is used.
    return value && ir_lane_bits(LLVMTypeOf(value)) > 1 ? LLVMTypeOf(value) : random_number_type(m);
}

LLVMTypeRef nearby_integer_type(mutation *m) {
    LLVMValueRef value = rng_percent(m->rng, 70) ? pick_live(m, is_integer) : NULL;
    m->last_picked = NULL;
    LLVMTypeRef type = value ? LLVMTypeOf(value) : random_int_type(m);
    return ir_lane_bits(type) > 1 ? type : int_type(m, 8);
}

LLVMTypeRef narrower_type(mutation *m, LLVMTypeRef type) {
    unsigned bits = ir_lane_bits(type);
    if (is_floating(type)) {
        if (bits > 32)
            return shaped_like(type, LLVMFloatTypeInContext(m->context));
        return bits == 32 && swarm_allows(m, "half", 20)
                   ? shaped_like(type, LLVMHalfTypeInContext(m->context))
                   : type;
    }
    LLVMTypeRef other = random_int_type(m);
    if (ir_lane_bits(other) >= bits || rng_percent(m->rng, 50))
        other = int_type(m, MAX(bits / 2, 1));
    return shaped_like(type, other);
}

LLVMTypeRef wider_type(mutation *m, LLVMTypeRef type) {
    unsigned bits = ir_lane_bits(type);
    if (is_floating(type)) {
        if (bits >= 64)
            return type;
        return shaped_like(type, bits == 32 ? LLVMDoubleTypeInContext(m->context)
                                            : LLVMFloatTypeInContext(m->context));
    }
    LLVMTypeRef other = random_int_type(m);
    if (ir_lane_bits(other) <= bits || rng_percent(m->rng, 50))
        other = int_type(m, MIN(bits * 2, MAX_LANE_BITS));
    return shaped_like(type, other);
}

LLVMValueRef join_conditions(mutation *m, bool is_and, bool is_lazy, LLVMValueRef first,
                             LLVMValueRef second) {
    if (!is_lazy)
        return LLVMBuildBinOp(m->builder, is_and ? LLVMAnd : LLVMOr, first, second, "");
    LLVMValueRef short_circuit = int_constant(LLVMTypeOf(first), !is_and);
    return LLVMBuildSelect(m->builder, first, is_and ? second : short_circuit,
                           is_and ? short_circuit : second, "");
}

// A number type with as many lanes as `shape`.
static LLVMTypeRef sibling_type(mutation *m, LLVMTypeRef shape) {
    if (ir_lane_bits(shape) > 1 && rng_percent(m->rng, 55))
        return shape;
    LLVMTypeRef lane = ir_scalar_type(nearby_type(m));
    if (ir_is_vector(shape) && ir_lane_bits(lane) > 64)
        lane = int_type(m, 64);
    return shaped_like(shape, lane);
}

static LLVMValueRef with_overflow(mutation *m, LLVMTypeRef type, unsigned depth) {
    static const char *const names[] = {"llvm.uadd.with.overflow", "llvm.sadd.with.overflow",
                                        "llvm.usub.with.overflow", "llvm.ssub.with.overflow",
                                        "llvm.umul.with.overflow", "llvm.smul.with.overflow"};
    LLVMValueRef operands[2];
    operands[0] = build_operand(m, type, depth);
    operands[1] = rng_percent(m->rng, 40) ? random_constant(m, type) : variable_value(m, type);
    return call_overloaded(m, RNG_PICK(m->rng, names), operands, 2);
}

LLVMValueRef build_test(mutation *m, LLVMTypeRef shape, unsigned depth) {
    LLVMTypeRef type = sibling_type(m, shape);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 50)
        return build_test_idiom(m, type, depth);
    if (roll < 58 && is_integral(type))
        return LLVMBuildExtractValue(m->builder, with_overflow(m, type, depth), 1, "");
    LLVMValueRef value = build_operand(m, type, depth);
    if (roll < 66 && is_floating(type)) {
        LLVMValueRef classes = int_constant(int_type(m, 32), rng_below(m->rng, 1024));
        return call_overloaded(m, "llvm.is.fpclass", (LLVMValueRef[]){value, classes}, 2);
    }
    if (roll < 63)
        return LLVMBuildTrunc(m->builder, value, shaped_like(type, int_type(m, 1)), "");
    return compare_with_any(m, value);
}

static LLVMValueRef single_operation(mutation *m, LLVMTypeRef type, unsigned depth) {
    return operate_on(m, COMPUTATIONS, build_operand(m, type, depth));
}

static LLVMValueRef selection(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef shape = rng_percent(m->rng, 30) ? ir_scalar_type(type) : type;
    LLVMValueRef condition = build_test(m, shape, depth), arms[2];
    for (unsigned i = 0; i < 2; i++)
        arms[i] =
            rng_percent(m->rng, 30) ? random_constant(m, type) : build_operand(m, type, depth);
    return LLVMBuildSelect(m->builder, condition, arms[0], arms[1], "");
}

static LLVMValueRef conversion(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef lane = random_scalar_type(m);
    if (ir_is_vector(type) && ir_lane_bits(lane) > 64)
        return NULL;
    return convert_number(m, build_expression(m, shaped_like(type, lane), depth / 2), type);
}

static LLVMValueRef extended_test(mutation *m, LLVMTypeRef type, unsigned depth) {
    return convert_number(m, build_test(m, type, depth), type);
}

static LLVMValueRef checked_arithmetic(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!is_integral(type))
        return NULL;
    LLVMValueRef pair = with_overflow(m, type, depth);
    LLVMValueRef result = offer(m, LLVMBuildExtractValue(m->builder, pair, 0, ""));
    LLVMValueRef overflowed = offer(m, LLVMBuildExtractValue(m->builder, pair, 1, ""));
    if (rng_percent(m->rng, 50))
        return LLVMBuildSelect(m->builder, overflowed, any_value(m, type), result, "");
    LLVMValueRef carry = convert_number(m, overflowed, type);
    LLVMValueRef operands[] = {rng_percent(m->rng, 50) ? result : variable_value(m, type), carry};
    return build_operation(m, random_operation(m, ARITHMETIC | BITWISE, type), operands);
}

static LLVMValueRef three_way_comparison(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef compared = sibling_type(m, type);
    if (!is_integral(type) || !is_integral(compared) || ir_lane_bits(type) < 2)
        return NULL;
    LLVMValueRef operands[2];
    operands[0] = build_operand(m, compared, depth);
    operands[1] = any_value(m, compared);
    const char *name = rng_percent(m->rng, 50) ? "llvm.scmp" : "llvm.ucmp";
    return call_on_two_types(m, name, type, compared, operands, 2);
}

// Plain fptosi and fptoui are poison out of range, so they get a value that came from an integer.
static LLVMValueRef through_float(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!is_integral(type) || ir_lane_bits(type) < 8 || !swarm_allows(m, "floating-point", 30))
        return NULL;
    LLVMTypeRef lane = random_float_type(m);
    if (ir_is_vector(type) && ir_lane_bits(lane) > 64)
        return NULL;
    LLVMTypeRef real = shaped_like(type, lane);
    LLVMValueRef value = build_operand(m, narrower_type(m, type), depth);
    bool is_signed = rng_percent(m->rng, 50);
    value = (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(m->builder, value, real, "");
    if (rng_percent(m->rng, 60)) {
        double step = rng_between(m->rng, 1, 8) / 4.0;
        value = LLVMBuildBinOp(m->builder, rng_percent(m->rng, 50) ? LLVMFAdd : LLVMFMul, value,
                               ir_constant_splat(real, LLVMConstReal(lane, step)), "");
    }
    is_signed |= rng_percent(m->rng, 30);
    return (is_signed ? LLVMBuildFPToSI : LLVMBuildFPToUI)(m->builder, value, type, "");
}

// Sign and exponent tricks, done on the bits.
static LLVMValueRef through_integer(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!is_floating(type) || ir_lane_bits(type) == 80)
        return NULL;
    LLVMTypeRef bits = shaped_like(type, int_type(m, ir_lane_bits(type)));
    LLVMValueRef value = without_nans(m, build_operand(m, type, depth));
    value = operate_on(m, BITWISE, LLVMBuildBitCast(m->builder, value, bits, ""));
    return LLVMBuildBitCast(m->builder, value, type, "");
}

// The low half of the product, or its other bits through a wider type. Without an instruction for
// it each bit takes several, so the types stay small.
static LLVMValueRef carryless_product(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!llvm_has(HAS_CLMUL) || !is_integral(type) || ir_lane_bits(type) > 64 ||
        total_bits(type) > 128)
        return NULL;
    LLVMTypeRef wide = rng_percent(m->rng, 35) ? wider_type(m, type) : type;
    LLVMValueRef factors[2] = {build_operand(m, type, depth)};
    factors[1] = any_value(m, type);
    for (unsigned i = 0; i < 2; i++)
        factors[i] = LLVMBuildZExtOrBitCast(m->builder, factors[i], wide, "");
    LLVMValueRef product = call_overloaded(m, "llvm.clmul", factors, 2);
    if (wide != type)
        product = build_binary(m, "lshr", product,
                               int_constant(wide, ir_lane_bits(type) - rng_below(m->rng, 2)));
    return LLVMBuildTruncOrBitCast(m->builder, product, type, "");
}

static LLVMValueRef idiom(mutation *m, LLVMTypeRef type, unsigned depth) {
    return build_idiom(m, type, depth);
}

// Each gives NULL, having built nothing, where it cannot make the type.
static const struct {
    const char *name;
    LLVMValueRef (*build)(mutation *m, LLVMTypeRef type, unsigned depth);
    unsigned weight;
} forms[] = {
    {"idiom", idiom, 45},
    {"single-operation", single_operation, 22},
    {"select", selection, 10},
    {"conversion", conversion, 5},
    {"extended-test", extended_test, 8},
    {"checked-arithmetic", checked_arithmetic, 4},
    {"three-way-comparison", three_way_comparison, 1},
    {"through-float", through_float, 5},
    {"through-integer", through_integer, 5},
    {"lane-moves", build_lane_moves, 50},
    {"from-lanes", build_from_lanes, 14},
    {"across-lanes", build_across_lanes, 14},
    {"bit-trick", build_bit_trick, 4},
    {"fixed-point", build_fixed_point, 2},
    {"llvm.clmul", carryless_product, 1},
    {"clamp", build_clamped, 4},
    {"rescaled-float", build_rescaled_float, 10},
    {"masked-operation", build_masked_operation, 60},
    {"x86", build_x86_expression, 130},
};

LLVMValueRef build_expression(mutation *m, LLVMTypeRef type, unsigned depth) {
    for (;;) {
        size_t picked = 0;
        unsigned total = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
            unsigned weight = forms[i].weight * (swarm_allows(m, forms[i].name, 75) ? 8 : 1);
            total += weight;
            if (rng_below(m->rng, total) < weight)
                picked = i;
        }
        LLVMValueRef value = forms[picked].build(m, type, depth);
        if (value)
            return offer(m, value);
    }
}

LLVMValueRef build_operand(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (depth == 0 || rng_percent(m->rng, 75))
        return variable_value(m, type);
    return build_expression(m, type, depth - 1);
}
