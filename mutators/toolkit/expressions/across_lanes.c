#include "mutators/toolkit/expressions/across_lanes.h"

#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/scaling.h"
#include "mutators/toolkit/toolkit.h"

enum { MAX_PERMUTED_LANES = 16 };

static LLVMTypeRef with_lanes(LLVMTypeRef type, unsigned lanes) {
    return LLVMVectorType(ir_scalar_type(type), lanes);
}

static LLVMValueRef spliced(mutation *m, LLVMTypeRef type, unsigned depth) {
    int offset = (int)rng_below(m->rng, ir_lane_count(type));
    bool from_the_end = rng_percent(m->rng, 50), has_sides = llvm_has(HAS_SPLICE_LEFT);
    const char *name = !has_sides     ? "llvm.vector.splice"
                       : from_the_end ? "llvm.vector.splice.right"
                                      : "llvm.vector.splice.left";
    LLVMValueRef arguments[3] = {build_operand(m, type, depth)};
    arguments[1] = any_value(m, type);
    arguments[2] = int_constant(int_type(m, 32), from_the_end && !has_sides ? -offset : offset);
    return call_overloaded(m, name, arguments, 3);
}

static LLVMValueRef with_part_replaced(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned lanes = ir_lane_count(type);
    unsigned size = rng_percent(m->rng, 60) ? (lanes + 1) / 2 : rng_between(m->rng, 1, lanes);
    LLVMTypeRef part = with_lanes(type, size), i64 = int_type(m, 64);
    LLVMValueRef source = build_operand(m, type, depth), arguments[3] = {any_value(m, type)};
    LLVMValueRef from = int_constant(i64, size * rng_below(m->rng, lanes / size));
    arguments[1] =
        call_on_two_types(m, "llvm.vector.extract", part, type, (LLVMValueRef[]){source, from}, 2);
    if (rng_percent(m->rng, 50))
        arguments[1] = operate_on(m, COMPUTATIONS, arguments[1]);
    arguments[2] = int_constant(i64, size * rng_below(m->rng, lanes / size));
    return call_on_two_types(m, "llvm.vector.insert", type, part, arguments, 3);
}

static LLVMValueRef reinterleaved(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (ir_lane_count(type) % 2)
        return NULL;
    LLVMValueRef whole = build_operand(m, type, depth), halves[2];
    LLVMValueRef pair = call_overloaded(m, "llvm.vector.deinterleave2", &whole, 1);
    for (unsigned i = 0; i < 2; i++) {
        halves[i] = LLVMBuildExtractValue(m->builder, pair, rng_below(m->rng, 2), "");
        if (rng_percent(m->rng, 50))
            halves[i] = operate_on(m, COMPUTATIONS, halves[i]);
    }
    return ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.vector.interleave2", &type, 1),
                         halves, 2);
}

// LangRef once made a bound of zero poison.
static LLVMValueRef active_lanes(mutation *m, LLVMTypeRef shape) {
    LLVMTypeRef counter = int_type(m, 8U << rng_below(m->rng, 4));
    LLVMValueRef bounds[2] = {any_value(m, counter)};
    LLVMValueRef length = random_constant_within(m, counter, -1, (int)ir_lane_count(shape) + 1);
    bounds[1] = LLVMBuildAdd(m->builder, bounds[0], length, "");
    bounds[1] = LLVMBuildOr(m->builder, bounds[1], int_constant(counter, 1), "");
    return call_on_two_types(m, "llvm.get.active.lane.mask", shaped_like(shape, int_type(m, 1)),
                             counter, bounds, 2);
}

static LLVMValueRef any_lane_mask(mutation *m, LLVMTypeRef shape) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 20)
        return random_constant(m, shaped_like(shape, int_type(m, 1)));
    return roll < 45 ? active_lanes(m, shape) : build_test(m, shape, 0);
}

static LLVMValueRef compressed(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMValueRef arguments[3] = {build_operand(m, type, depth)};
    arguments[1] = any_lane_mask(m, type);
    arguments[2] = any_value(m, type);
    return call_overloaded(m, "llvm.experimental.vector.compress", arguments, 3);
}

static LLVMValueRef leading_lanes(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMValueRef value = build_operand(m, type, depth), mask = active_lanes(m, type);
    return LLVMBuildSelect(m->builder, mask, value, any_value(m, type), "");
}

static LLVMValueRef first_set_lane(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMValueRef arguments[] = {is_integral(type) && rng_percent(m->rng, 25)
                                    ? build_operand(m, type, depth)
                                    : any_lane_mask(m, type),
                                int_constant(int_type(m, 1), 0)};
    LLVMTypeRef count = int_type(m, 8U << rng_below(m->rng, 4));
    return convert_number(m,
                          call_on_two_types(m, "llvm.experimental.cttz.elts", count,
                                            LLVMTypeOf(arguments[0]), arguments, 2),
                          type);
}

// Lane by lane, as a compiler writes source[indices[i]].
static LLVMValueRef permuted(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned lanes = ir_lane_count(type), roll = rng_below(m->rng, 100);
    if (lanes > MAX_PERMUTED_LANES || lanes & (lanes - 1) || ir_lane_bits(type) < 8)
        return NULL;
    unsigned choices = roll < 15 ? 2 * lanes : roll < 30 ? (lanes + 1) / 2 : lanes;
    unsigned index_bits = rng_percent(m->rng, 70) ? ir_lane_bits(type) : 8U << rng_below(m->rng, 4);
    LLVMTypeRef index_type = shaped_like(type, int_type(m, index_bits));
    LLVMValueRef source = build_operand(m, with_lanes(type, choices), depth);
    LLVMValueRef indices = LLVMBuildAnd(m->builder, variable_value(m, index_type),
                                        int_constant(index_type, choices - 1), "");
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < lanes; i++) {
        LLVMValueRef lane = int_constant(int_type(m, 64), i);
        LLVMValueRef from = rng_percent(m->rng, 2) ? int_constant(int_type(m, 64), 0) : lane;
        LLVMValueRef index = LLVMBuildExtractElement(m->builder, indices, from, "");
        LLVMValueRef element = LLVMBuildExtractElement(m->builder, source, index, "");
        result = LLVMBuildInsertElement(m->builder, result, element, lane, "");
    }
    return result;
}

static LLVMValueRef every_other_lane(mutation *m, LLVMValueRef vector, unsigned first) {
    unsigned lanes = ir_lane_count(LLVMTypeOf(vector)) / 2;
    int mask[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int)(2 * i + first);
    if (rng_percent(m->rng, 8)) {
        unsigned lane = rng_below(m->rng, lanes);
        mask[lane] ^= (int)rng_between(m->rng, 1, MIN(lanes, 2));
        mask[lane] %= (int)(2 * lanes);
    }
    return build_shuffle(m, vector, NULL, mask, lanes);
}

// a[2i] * b[2i] + a[2i + 1] * b[2i + 1] from lanes of half the width, wrapping or saturating.
static LLVMValueRef products_of_neighbours(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned lanes = ir_lane_count(type), bits = ir_lane_bits(type);
    if (!is_integral(type) || 2 * lanes > MAX_LANES || bits < 16 || bits > 64)
        return NULL;
    bool saturates = rng_percent(m->rng, bits == 16 ? 75 : 15);
    bool pairs_first = saturates || rng_percent(m->rng, 50);
    LLVMTypeRef narrow = LLVMVectorType(int_type(m, bits / 2), 2 * lanes);
    LLVMTypeRef wide =
        LLVMVectorType(int_type(m, saturates ? 2 * bits : bits), pairs_first ? lanes : 2 * lanes);
    LLVMValueRef inputs[2] = {build_operand(m, narrow, depth)}, products[2], factors[2];
    inputs[1] = any_value(m, narrow);
    const bool is_signed[] = {rng_percent(m->rng, saturates ? 20 : 80), rng_percent(m->rng, 80)};
    for (unsigned side = 0; side < (pairs_first ? 2 : 1); side++) {
        for (unsigned i = 0; i < 2; i++) {
            factors[i] = pairs_first ? every_other_lane(m, inputs[i], side) : inputs[i];
            factors[i] = LLVMBuildIntCast2(m->builder, factors[i], wide,
                                           is_signed[i] ^ rng_percent(m->rng, 4), "");
        }
        products[side] =
            build_binary(m, rng_percent(m->rng, 90) ? "mul" : "shl", factors[0], factors[1]);
    }
    if (!pairs_first) {
        products[1] = every_other_lane(m, products[0], 1);
        products[0] = every_other_lane(m, products[0], 0);
    }
    LLVMValueRef sum = LLVMBuildAdd(m->builder, products[0], products[1], "");
    return saturates ? saturate_to(m, sum, type) : sum;
}

// The sum of all distances, or of all products, of narrow lanes.
static LLVMValueRef widened_sum(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef narrow = shaped_like(type, int_type(m, rng_percent(m->rng, 70) ? 8 : 16));
    LLVMTypeRef wide =
        shaped_like(type, int_type(m, ir_lane_bits(narrow) << rng_between(m->rng, 1, 2)));
    bool multiplies = rng_percent(m->rng, 40);
    LLVMValueRef sides[2] = {build_operand(m, narrow, depth)};
    sides[1] = any_value(m, narrow);
    for (unsigned i = 0; i < 2; i++)
        sides[i] = LLVMBuildIntCast2(m->builder, sides[i], wide,
                                     rng_percent(m->rng, multiplies ? 65 : 10), "");
    LLVMValueRef terms = build_binary(m, multiplies ? "mul" : "sub", sides[0], sides[1]);
    if (!multiplies)
        terms = build_operation(m, operation_named("llvm.abs"), &terms);
    if (rng_percent(m->rng, 30))
        terms = LLVMBuildAdd(m->builder, terms, any_value(m, wide), "");
    return convert_number(m, call_overloaded(m, "llvm.vector.reduce.add", &terms, 1), type);
}

LLVMValueRef build_across_lanes(mutation *m, LLVMTypeRef type, unsigned depth) {
    static LLVMValueRef (*const builders[])(mutation *, LLVMTypeRef, unsigned) = {
        spliced,
        with_part_replaced,
        reinterleaved,
        compressed,
        leading_lanes,
        first_set_lane,
        permuted,
        permuted,
        products_of_neighbours,
        products_of_neighbours,
        products_of_neighbours,
        widened_sum,
    };
    return ir_is_vector(type) ? RNG_PICK(m->rng, builders)(m, type, depth) : NULL;
}
