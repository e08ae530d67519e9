// Gives an instruction another operand: a live value, a constant, or an expression of the old one.
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    for (int i = 0; i < LLVMGetNumOperands(site); i++) {
        if (is_replaceable(site, i))
            return true;
    }
    return false;
}

static LLVMValueRef substitute(mutation *m, LLVMValueRef old) {
    LLVMTypeRef type = LLVMTypeOf(old);
    unsigned roll = rng_below(m->rng, 100);
    if (ir_lane_bits(type) == 1 && roll < 70)
        return build_test(m, type, 1);
    if (roll < 25 || LLVMIsConstant(old))
        return variable_value(m, type);
    if (roll < 30)
        return constant_near(m, old);
    if (roll < 60)
        return operate_on(m, COMPUTATIONS, old);
    // Offered twice, it is the likeliest operand of the expression.
    if (was_defined(m, old))
        offer(m, offer(m, old));
    return build_expression(m, type, 0);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    int index = pick_operand(m, site);
    if (index < 0)
        index = (int)rng_below(m->rng, LLVMGetNumOperands(site));
    if (!is_replaceable(site, index))
        return false;
    LLVMValueRef old = LLVMGetOperand(site, index), value = substitute(m, old);
    LLVMSetOperand(site, index, value);
    return value != old;
}

const struct mutator replace_operand_mutator = {applies, rewrite};
