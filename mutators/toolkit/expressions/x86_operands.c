#include "mutators/toolkit/expressions/x86_operands.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/masks.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/expressions/x86.h"
#include "mutators/toolkit/toolkit.h"

static LLVMTypeRef as_integers(const mutation *m, LLVMTypeRef type) {
    return shaped_like(type, int_type(m, ir_lane_bits(type)));
}

LLVMValueRef reinterpret(mutation *m, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (total_bits(from) != total_bits(type) || ir_lane_bits(type) == 80)
        return convert_number(m, value, type);
    // A computed NaN has unfixed bits, but most values are none.
    if (from != type && rng_percent(m->rng, 30))
        value = without_nans(m, value);
    return LLVMBuildBitCast(m->builder, value, type, "");
}

// The same vector register, at times in integer lanes of another width.
static LLVMTypeRef any_view(mutation *m, LLVMTypeRef type, unsigned percent) {
    if (!ir_is_vector(type) || !rng_percent(m->rng, percent))
        return type;
    unsigned bits = 8U << rng_below(m->rng, 4), lanes = total_bits(type) / bits;
    return lanes >= 2 && lanes <= MAX_LANES ? LLVMVectorType(int_type(m, bits), lanes) : type;
}

LLVMValueRef shuffled(mutation *m, LLVMValueRef first, LLVMValueRef second) {
    LLVMTypeRef view = any_view(m, LLVMTypeOf(first), 30);
    int mask[MAX_LANES];
    random_mask(m, mask, ir_lane_count(view), ir_lane_count(view));
    first = reinterpret(m, first, view);
    return build_shuffle(m, first, second ? reinterpret(m, second, view) : first, mask,
                         ir_lane_count(view));
}

// Some lanes, or some bits of a scalar, are those of the constant.
static LLVMValueRef partly_constant(mutation *m, LLVMValueRef value, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!ir_is_vector(type))
        return is_integral(type) ? operate_on(m, BITWISE, value) : value;
    unsigned lanes = ir_lane_count(type), run = 1U << rng_below(m->rng, g_bit_nth_msf(lanes, -1));
    uint64_t choices = rng_percent(m->rng, 50)
                           ? UINT64_C(0x5555555555555555) << rng_below(m->rng, 2)
                           : rng_next(m->rng);
    int mask[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int)(choices >> i / run & 1 ? lanes + i : i);
    return build_shuffle(m, value, constant, mask, lanes);
}

// Integers with known leading zeros or copies of the sign, about as many as a pack needs.
static LLVMValueRef bounded(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_lane_bits(type);
    unsigned kept = rng_percent(m->rng, 60) ? bits / 2 - 1 + rng_below(m->rng, 3)
                                            : rng_between(m->rng, 1, bits - 1);
    switch (rng_below(m->rng, 5)) {
    case 0:
        return LLVMBuildAnd(m->builder, value, mask_constant(type, 0, kept), "");
    case 1:
        return LLVMBuildLShr(m->builder, value, int_constant(type, bits - kept), "");
    case 2:
        return LLVMBuildAShr(m->builder, value, int_constant(type, bits - kept), "");
    case 3:
        return operate_on(m, BITWISE | SHIFTS | EXTREMA, value);
    default:
        value = variable_value(m, shaped_like(type, int_type(m, bits / 2)));
        return LLVMBuildIntCast2(m->builder, value, type, rng_percent(m->rng, 50), "");
    }
}

// Each lane is all ones or all zeros.
static LLVMValueRef lane_mask(mutation *m, LLVMTypeRef type) {
    LLVMTypeRef view = as_integers(m, any_view(m, type, 25));
    LLVMValueRef test = rng_percent(m->rng, 70) ? compare_with_any(m, variable_value(m, view))
                                                : build_test(m, view, 0);
    LLVMValueRef mask = LLVMBuildSExt(m->builder, test, view, "");
    if (rng_percent(m->rng, 20))
        mask = operate_on(m, BITWISE | SHIFTS, mask);
    return reinterpret(m, mask, type);
}

static LLVMValueRef data(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 4)
        return rng_percent(m->rng, 60) ? LLVMConstNull(type) : LLVMConstAllOnes(type);
    if (roll < 18)
        return random_constant(m, type);
    if (roll < 24)
        return lane_mask(m, type);
    if (roll >= 92 && ir_is_vector(type))
        return memory_operand(m, type);
    LLVMValueRef value = depth > 0 && rng_percent(m->rng, 35) ? build_x86_chain(m, type, depth - 1)
                         : rng_percent(m->rng, 35) ? opaque_constant(m, varied_constant(m, type))
                                                   : build_operand(m, type, depth / 2);
    if (roll < 32)
        return partly_constant(m, value, random_constant(m, type));
    if (roll < 44 && ir_is_vector(type))
        return reinterpret(
            m, shuffled(m, value, rng_percent(m->rng, 50) ? any_value(m, type) : NULL), type);
    if (roll < 62 && is_integral(type))
        return reinterpret(m, bounded(m, reinterpret(m, value, any_view(m, type, 20))), type);
    if (is_floating(type))
        return roll < 54 ? LLVMBuildFNeg(m->builder, value, "") : value;
    return roll < 66 ? LLVMBuildNot(m->builder, value, "") : value;
}

// Mostly up to a little past `bits`. A count in a vector is its low 64 bits, unless each lane has
// one.
static LLVMValueRef count(mutation *m, LLVMTypeRef type, unsigned bits, bool is_shared) {
    LLVMTypeRef view = is_shared && ir_is_vector(type) && rng_percent(m->rng, 75)
                           ? LLVMVectorType(int_type(m, 64), 2)
                           : type;
    int high = (int)(rng_percent(m->rng, 70) ? bits - 1 : bits + 2);
    LLVMValueRef value = random_constant_within(m, view, 0, high);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 10 && ir_is_vector(type)) {
        value = any_value(m, view);
    } else if (roll < 20) {
        value = opaque_constant(m, value);
    } else if (roll < 50) {
        LLVMValueRef mask = int_constant(view, (bits << rng_below(m->rng, 2)) - 1);
        LLVMValueRef masked = LLVMBuildAnd(m->builder, variable_value(m, view), mask, "");
        value = roll < 28 && ir_is_vector(type) ? partly_constant(m, masked, value) : masked;
    }
    if (view == type && is_shared && ir_is_vector(type) && rng_percent(m->rng, 70)) {
        int mask[MAX_LANES];
        for (unsigned i = 0; i < ir_lane_count(type); i++)
            mask[i] = (int)(i == 0 || i * ir_lane_bits(type) >= 64 ? i : ir_lane_count(type));
        value = build_shuffle(m, value, LLVMConstNull(type), mask, ir_lane_count(type));
    }
    return reinterpret(m, value, type);
}

// A pattern of random_mask. What would be the second vector gives bits that are ignored, or that
// clear a byte.
static LLVMValueRef indices(mutation *m, enum x86_operation operation, LLVMTypeRef type,
                            unsigned depth) {
    unsigned lanes = ir_lane_count(type), roll = rng_below(m->rng, 100);
    if (roll < 25)
        return data(m, type, depth);
    int mask[MAX_LANES];
    random_mask(m, mask, lanes, lanes);
    LLVMValueRef elements[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        int index = mask[i] << (operation == X86_PERMUTE_WITHIN_BLOCKS && ir_lane_bits(type) == 64);
        elements[i] =
            int_constant(ir_scalar_type(type), mask[i] < (int)lanes ? index : index - 128);
    }
    LLVMValueRef constant = LLVMConstVector(elements, lanes);
    if (roll < 40)
        return partly_constant(m, variable_value(m, type), constant);
    if (roll < 50)
        return build_operation(m, random_operation(m, BITWISE, type),
                               (LLVMValueRef[]){data(m, type, 0), constant});
    return constant;
}

// A start in the low byte and a length in the next.
static LLVMValueRef field(mutation *m, LLVMTypeRef type) {
    LLVMValueRef start = count(m, type, ir_lane_bits(type), false);
    LLVMValueRef length = count(m, type, ir_lane_bits(type), false);
    length = LLVMBuildShl(m->builder, length, int_constant(type, 8), "");
    return LLVMBuildOr(m->builder, start, length, "");
}

static LLVMValueRef write_mask(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (ir_is_vector(type) && ir_lane_bits(type) > 1)
        return rng_percent(m->rng, 45) ? lane_mask(m, type) : data(m, type, depth);
    if (rng_percent(m->rng, 25))
        return LLVMConstAllOnes(type);
    return LLVMBuildBitCast(m->builder, build_mask(m, total_bits(type), depth), type, "");
}

// They stay in the buffer at any stride, and half of them are negative.
static LLVMValueRef offsets(mutation *m, LLVMTypeRef type) {
    if (rng_percent(m->rng, 30))
        return random_constant_within(m, type, -X86_REACH, X86_REACH - 1);
    const unsigned kept = rng_between(m->rng, 1, g_bit_storage(X86_REACH));
    if (rng_percent(m->rng, 50))
        return LLVMBuildAShr(m->builder, variable_value(m, type),
                             int_constant(type, ir_lane_bits(type) - kept), "");
    return LLVMBuildAnd(m->builder, variable_value(m, type), int_constant(type, X86_REACH - 1), "");
}

static LLVMValueRef address(mutation *m, struct x86_plan *call) {
    if (x86_operand(call->intrinsic, X86_OFFSETS) < 0) {
        LLVMTypeRef lanes = x86_accessed_type(m->context, call->intrinsic);
        return call->buffer = new_global(m, "lanes", varied_constant(m, lanes));
    }
    LLVMTypeRef word = int_type(m, 64);
    call->buffer = new_global(m, "lanes", varied_constant(m, LLVMVectorType(word, 2 * X86_REACH)));
    return LLVMConstGEP2(word, call->buffer, (LLVMValueRef[]){int_constant(word, X86_REACH)}, 1);
}

void draw_x86_operand(mutation *m, struct x86_plan *call, unsigned position, unsigned depth) {
    const struct x86_intrinsic *intrinsic = call->intrinsic;
    const enum x86_role role = (unsigned char)intrinsic->roles[position];
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(call->function, position));
    LLVMValueRef first = call->operands[0], *operand = &call->operands[position];
    const int constant = x86_constant(intrinsic, position, rng_next(m->rng));
    if (constant >= 0)
        *operand = int_constant(type, constant);
    else if (role == X86_ADDRESS)
        *operand = address(m, call);
    else if (role == X86_OFFSETS)
        *operand = offsets(m, type);
    else if (role == X86_MASK || (ir_is_vector(type) && ir_lane_bits(type) == 1))
        *operand = write_mask(m, type, depth);
    else if (role == X86_SHARED_COUNT || role == X86_LANE_COUNTS)
        *operand = count(m, type, ir_lane_bits(LLVMTypeOf(first)), role == X86_SHARED_COUNT);
    else if (role == X86_INDICES)
        *operand = indices(m, intrinsic->operation, type, depth);
    else if (role == X86_FIELD && rng_percent(m->rng, 80))
        *operand = field(m, type);
    else if (role == X86_CARRY)
        *operand = rng_percent(m->rng, 40) ? random_constant_within(m, type, -1, 2)
                                           : convert_number(m, any_condition(m), type);
    else if (role == X86_SIGNS && rng_percent(m->rng, 45))
        *operand = lane_mask(m, type);
    else if (role == X86_PASSTHROUGH && rng_percent(m->rng, 35))
        *operand = LLVMConstNull(type);
    else if (position > 0 && LLVMTypeOf(first) == type && rng_percent(m->rng, 15))
        *operand = first;
    else
        *operand = data(m, type, depth);
}
