// Puts a freeze, a select or another operation between a value and its user.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/operations.h"

// A new parameter replaces the old ones, so `value` is read from its user after each.
static LLVMValueRef operate(lane_edit *edit, LLVMValueRef user, unsigned index) {
    mutation *m = &edit->m;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, index));
    if (!is_number(type)) {
        LLVMValueRef offset = rng_percent(m->rng, 60)
                                  ? random_constant_within(m, int_type(m, 64), -4, 8)
                                  : some_value(edit, int_type(m, 64));
        return LLVMBuildGEP2(m->builder, int_type(m, 8), LLVMGetOperand(user, index), &offset, 1,
                             "");
    }
    const struct operation *operation = random_operation(m, COMPUTATIONS, type);
    LLVMValueRef other = rng_percent(m->rng, 45) && operation->arity > 1 ? some_value(edit, type)
                         : operation->group == SHIFTS
                             ? random_constant_within(m, type, 0, (int)ir_lane_bits(type) - 1)
                             : random_constant(m, type);
    LLVMValueRef value = LLVMGetOperand(user, index);
    const bool swaps = operation->arity > 1 && rng_percent(m->rng, 25);
    return build_unguarded(m, operation,
                           (LLVMValueRef[]){swaps ? other : value, swaps ? value : other, other});
}

static LLVMValueRef select_or_not(lane_edit *edit, LLVMValueRef user, unsigned index) {
    mutation *m = &edit->m;
    LLVMValueRef condition = rng_percent(m->rng, 50)
                                 ? some_value(edit, int_type(m, 1))
                                 : build_fact(edit, LLVMGetOperand(user, index));
    LLVMValueRef arms[] = {LLVMGetOperand(user, index), NULL};
    LLVMTypeRef type = LLVMTypeOf(arms[0]);
    arms[1] = rng_percent(m->rng, 40) ? pick_live_of(m, type) : NULL;
    arms[1] = arms[1] ? arms[1] : random_constant(m, type);
    const unsigned first = rng_below(m->rng, 2);
    return LLVMBuildSelect(m->builder, condition, arms[first], arms[!first], "");
}

bool lane_wrap_operand(lane_edit *edit, LLVMValueRef site) {
    const int index = pick_free_operand(edit, site, NULL);
    if (index < 0 || !edit_before_operand(edit, site, index))
        return false;
    const unsigned roll = rng_below(edit->m.rng, 100);
    LLVMValueRef wrapped = roll < 20
                               ? LLVMBuildFreeze(edit->m.builder, LLVMGetOperand(site, index), "")
                           : roll < 40 ? select_or_not(edit, site, index)
                                       : operate(edit, site, index);
    if (LLVMIsAInstruction(wrapped) && rng_percent(edit->m.rng, 35))
        draw_flags(edit, wrapped);
    substitute_operand(edit, site, index, wrapped);
    return true;
}
