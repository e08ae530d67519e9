#include "mutators/toolkit/expressions/masks.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/toolkit.h"

LLVMValueRef varied_constant(mutation *m, LLVMTypeRef type) {
    LLVMValueRef lanes[MAX_LANES];
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        lanes[i] = random_constant(m, ir_scalar_type(type));
    return ir_is_vector(type) ? LLVMConstVector(lanes, ir_lane_count(type)) : lanes[0];
}

LLVMValueRef memory_operand(mutation *m, LLVMTypeRef type) {
    if (rng_percent(m->rng, 60))
        return opaque_constant(m, varied_constant(m, type));
    return build_splat(m, opaque_constant(m, random_constant(m, ir_scalar_type(type))), type);
}

LLVMValueRef build_splat(mutation *m, LLVMValueRef lane, LLVMTypeRef type) {
    LLVMValueRef first = LLVMBuildInsertElement(m->builder, LLVMGetPoison(type), lane,
                                                int_constant(int_type(m, 64), 0), "");
    return build_shuffle(m, first, NULL, (const int[MAX_LANES]){0}, ir_lane_count(type));
}

static LLVMTypeRef mask_type(const mutation *m, unsigned lanes) {
    return LLVMVectorType(int_type(m, 1), lanes);
}

// As front ends do it: a mask is at least a byte, whose low bits are taken.
static LLVMValueRef mask_from_integer(mutation *m, unsigned lanes) {
    const unsigned bits = MAX(lanes, 8);
    LLVMValueRef integer = variable_value(m, int_type(m, bits));
    if (rng_percent(m->rng, 25))
        integer = operate_on(m, BITWISE | SHIFTS | ARITHMETIC, integer);
    LLVMValueRef whole = LLVMBuildBitCast(m->builder, integer, mask_type(m, bits), "");
    int low[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        low[i] = (int)i;
    return bits == lanes ? whole : build_shuffle(m, whole, NULL, low, lanes);
}

// Shifts, joins and halves of masks.
static LLVMValueRef moved_mask(mutation *m, unsigned lanes, unsigned depth) {
    const unsigned choices[] = {lanes, MAX(lanes / 2, 1), MIN(2 * lanes, MAX_LANES)};
    const unsigned source = RNG_PICK(m->rng, choices), offset = rng_below(m->rng, 2 * source);
    const bool is_run = rng_percent(m->rng, 70), is_aligned = rng_percent(m->rng, 50);
    int indices[MAX_LANES];
    random_mask(m, indices, lanes, source);
    for (unsigned i = 0; is_run && i < lanes; i++)
        indices[i] = (int)((i + (is_aligned ? offset / lanes * lanes : offset)) % (2 * source));
    LLVMValueRef first = build_mask(m, source, depth);
    LLVMValueRef second =
        rng_percent(m->rng, 50) ? LLVMConstNull(mask_type(m, source)) : build_mask(m, source, 0);
    return build_shuffle(m, first, second, indices, lanes);
}

static LLVMValueRef inverted_at_times(mutation *m, LLVMValueRef value) {
    return rng_percent(m->rng, 25) ? LLVMBuildNot(m->builder, value, "") : value;
}

LLVMValueRef build_mask(mutation *m, unsigned lanes, unsigned depth) {
    LLVMTypeRef type = mask_type(m, lanes);
    const unsigned roll = rng_below(m->rng, depth ? 100 : 75);
    LLVMValueRef live = roll < 12 ? pick_live_of(m, type) : NULL;
    if (live)
        return live;
    if (roll < 40)
        return offer(m, mask_from_integer(m, lanes));
    if (roll < 48)
        return varied_constant(m, type);
    if (roll < 75) {
        const unsigned bits = 8U << rng_below(m->rng, 4);
        LLVMTypeRef compared = shaped_like(type, int_type(m, lanes * bits > 512 ? 8 : bits));
        return offer(m, compare_with_any(m, variable_value(m, compared)));
    }
    if (roll < 85)
        return moved_mask(m, lanes, depth - 1);
    LLVMValueRef sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = inverted_at_times(m, build_mask(m, lanes, depth - 1));
    return build_operation(m, random_operation(m, BITWISE, type), sides);
}

LLVMValueRef under_mask(mutation *m, LLVMValueRef value, const LLVMValueRef *operands,
                        unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef rest = operands[rng_below(m->rng, count)];
    if (rng_percent(m->rng, 25))
        rest = LLVMConstNull(type);
    else if (LLVMTypeOf(rest) != type)
        rest = any_value(m, type);
    LLVMValueRef mask = build_mask(m, ir_lane_count(type), 1);
    const bool swaps = rng_percent(m->rng, 15);
    return LLVMBuildSelect(m->builder, mask, swaps ? rest : value, swaps ? value : rest, "");
}

static LLVMValueRef logic_tree(mutation *m, const LLVMValueRef *leaves, unsigned depth) {
    if (!depth)
        return inverted_at_times(m, leaves[rng_below(m->rng, MAX_ARITY)]);
    LLVMValueRef sides[] = {logic_tree(m, leaves, depth - 1), NULL};
    sides[1] = logic_tree(m, leaves, rng_below(m->rng, depth));
    const struct operation *operation = random_operation(m, BITWISE, LLVMTypeOf(leaves[0]));
    return inverted_at_times(m, build_operation(m, operation, sides));
}

static LLVMValueRef compression(mutation *m, const LLVMValueRef *operands) {
    LLVMTypeRef type = LLVMTypeOf(operands[0]);
    LLVMValueRef arguments[] = {operands[0], build_mask(m, ir_lane_count(type), 1),
                                rng_percent(m->rng, 40) ? LLVMConstNull(type) : operands[1]};
    return call_overloaded(m, "llvm.experimental.vector.compress", arguments, 3);
}

LLVMValueRef build_masked_operation(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!ir_is_vector(type) || !uses_avx512(m))
        return NULL;
    if (ir_lane_bits(type) == 1)
        return build_mask(m, ir_lane_count(type), 2);
    LLVMValueRef operands[MAX_ARITY], value;
    for (unsigned i = 0; i < MAX_ARITY; i++)
        operands[i] =
            rng_percent(m->rng, 30) ? memory_operand(m, type) : build_operand(m, type, depth / 2);
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 5 && swarm_allows(m, "llvm.experimental.vector.compress", 50))
        return compression(m, operands);
    if (roll < 20) {
        int indices[MAX_LANES];
        random_mask(m, indices, ir_lane_count(type), ir_lane_count(type));
        value = build_shuffle(m, operands[0], operands[1], indices, ir_lane_count(type));
    } else if (roll < 32) {
        LLVMTypeRef other = (rng_percent(m->rng, 50) ? narrower_type : wider_type)(m, type);
        value = convert_number(m, variable_value(m, ir_lane_bits(other) > 64 ? type : other), type);
    } else if (roll < 60 && is_integral(type)) {
        value = logic_tree(m, operands, rng_between(m->rng, 2, 3));
    } else {
        value = build_operation(m, random_operation(m, COMPUTATIONS, type), operands);
    }
    return rng_percent(m->rng, 80) ? under_mask(m, value, operands, MAX_ARITY) : value;
}
