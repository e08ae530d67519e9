// Makes an operand more known, so that a transformation that needs some fact can fire. Later
// mutations then take the fact away by halves.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/operations.h"

static LLVMValueRef extended(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    const unsigned bits = ir_lane_bits(type);
    const unsigned kept = rng_percent(m->rng, 60) ? bits / 2 : rng_between(m->rng, 1, bits - 1);
    LLVMValueRef narrow =
        LLVMBuildTrunc(m->builder, value, shaped_like(type, int_type(m, kept)), "");
    return LLVMBuildIntCast2(m->builder, narrow, type, rng_percent(m->rng, 40), "");
}

static LLVMValueRef with_known_bits(lane_edit *edit, LLVMValueRef value) {
    mutation *m = &edit->m;
    LLVMTypeRef type = LLVMTypeOf(value);
    const unsigned bits = ir_lane_bits(type);
    switch (rng_below(m->rng, 7)) {
    case 0:
        return LLVMBuildAnd(m->builder, value, random_constant(m, type), "");
    case 1:
        return LLVMBuildOr(m->builder, value, random_constant(m, type), "");
    case 2:
        return LLVMBuildLShr(m->builder, value, random_constant_within(m, type, 1, (int)bits - 1),
                             "");
    case 3: // A power of two, or zero.
        return LLVMBuildAnd(m->builder, value, LLVMBuildNeg(m->builder, value, ""), "");
    case 4:
        return LLVMBuildShl(m->builder, int_constant(type, rng_between(m->rng, 1, 2)), value, "");
    case 5:
        return extended(m, value);
    default:
        return build_unguarded(m, random_operation(m, EXTREMA, type),
                               (LLVMValueRef[]){value, random_constant(m, type)});
    }
}

bool lane_constrain_operand(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    const int index = pick_free_operand(edit, site, NULL);
    if (index < 0 || LLVMIsConstant(LLVMGetOperand(site, index)) ||
        !edit_before_operand(edit, site, index))
        return false;
    LLVMValueRef value = LLVMGetOperand(site, index);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_number(type) && rng_percent(m->rng, 25)) {
        substitute_operand(edit, site, index, random_constant(m, type));
    } else if (is_integral(type) && ir_lane_bits(type) > 1 && rng_percent(m->rng, 65)) {
        substitute_operand(edit, site, index, with_known_bits(edit, value));
    } else if (!ir_is_vector(type)) {
        LLVMValueRef fact = build_fact(edit, value);
        ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.assume", NULL, 0), &fact, 1);
    } else {
        return false;
    }
    return true;
}
