#include "mutators/toolkit/control_flow/joins.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

LLVMValueRef new_phi(mutation *m, LLVMBasicBlockRef block, LLVMTypeRef type) {
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(m->context);
    ir_position_at_start(builder, block);
    return LLVMBuildPhi(builder, type, "");
}

struct join join_open(mutation *m, LLVMValueRef site) {
    return (struct join){.site = site, .block = open_gap(m, site), .mark = m->live->len};
}

LLVMValueRef join_add_phi(mutation *m, struct join *join, LLVMTypeRef type) {
    return join->phis[join->count++] = new_phi(m, join->block, type);
}

void join_edge(mutation *m, const struct join *join, const LLVMValueRef *values) {
    for (unsigned i = 0; i < join->count; i++)
        add_incoming(join->phis[i], values[i], LLVMGetInsertBlock(m->builder));
}

void join_close(mutation *m, const struct join *join) {
    withdraw_since(m, join->mark);
    LLVMPositionBuilderBefore(m->builder, join->site);
    for (unsigned i = 0; i < join->count; i++) {
        LLVMValueRef value = join->phis[i];
        if (LLVMCountIncoming(value) == 1 && rng_percent(m->rng, 50))
            value = LLVMGetIncomingValue(value, 0);
        offer(m, value);
        // Optimizers fold an operation or a test into a phi's entries.
        if (is_number(LLVMTypeOf(value)) && rng_percent(m->rng, 25))
            value = operate_on(m, COMPUTATIONS | COMPARES, value);
        consume(m, value);
    }
}

LLVMValueRef entry_value(mutation *m, LLVMTypeRef type, unsigned constant_percent) {
    if (rng_percent(m->rng, constant_percent))
        return random_constant(m, type);
    LLVMValueRef value = variable_value(m, type);
    unsigned roll = rng_below(m->rng, 100);
    if (!is_number(type) || roll < 40)
        return value;
    return roll < 85 ? operate_on(m, COMPUTATIONS, value) : build_expression(m, type, 0);
}
