// Moves a constant operand a little, to a boundary, or next to a value that the run saw.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static bool is_candidate(LLVMValueRef site, unsigned index) {
    LLVMValueRef operand = LLVMGetOperand(site, index);
    if (!LLVMIsConstant(operand) || LLVMIsUndef(operand) || !is_number(LLVMTypeOf(operand)))
        return false;
    return is_replaceable(site, index);
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    for (int i = 0; i < LLVMGetNumOperands(site); i++) {
        if (is_candidate(site, i))
            return true;
    }
    return false;
}

static LLVMValueRef other_constant(mutation *m, LLVMValueRef site, unsigned index) {
    LLVMValueRef old = LLVMGetOperand(site, index), first = LLVMGetOperand(site, 0);
    LLVMTypeRef type = LLVMTypeOf(old);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25 && is_integral(type))
        return LLVMBuildAdd(m->builder, old, random_constant_within(m, type, -2, 2), "");
    if (roll < 45 && LLVMTypeOf(first) == type)
        return constant_near(m, first);
    if (roll < 65 && ir_is_vector(type)) {
        LLVMValueRef lane = int_constant(int_type(m, 32), rng_below(m->rng, ir_lane_count(type)));
        return LLVMBuildInsertElement(m->builder, old, random_constant(m, ir_scalar_type(type)),
                                      lane, "");
    }
    return random_constant(m, type);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    unsigned index;
    do
        index = rng_below(m->rng, LLVMGetNumOperands(site));
    while (!is_candidate(site, index));
    LLVMValueRef old = LLVMGetOperand(site, index), constant = other_constant(m, site, index);
    const struct operation *operation = index == 1 ? operation_of(site) : NULL;
    if (operation && operation->group == SHIFTS)
        constant = safe_shift_amount(m, constant);
    else if (operation && operation->group == DIVISIONS)
        constant = safe_divisor(m, constant);
    else if (ir_opcode(site) == LLVMExtractElement || ir_opcode(site) == LLVMInsertElement) {
        if ((int)index == LLVMGetNumOperands(site) - 1)
            constant =
                int_constant(LLVMTypeOf(old),
                             rng_below(m->rng, ir_lane_count(LLVMTypeOf(LLVMGetOperand(site, 0)))));
    }
    LLVMSetOperand(site, index, constant);
    return constant != old;
}

const struct mutator change_constant_mutator = {applies, rewrite};
