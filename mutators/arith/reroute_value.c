// Sends an operand the long way round: through a field of an aggregate, through memory, or both.
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMGetNumOperands(site) > 0 && !LLVMIsConstant(LLVMGetOperand(site, 0)) &&
           is_replaceable(site, 0);
}

// Two slots and a choice between them keep scalar replacement busy.
static LLVMValueRef through_memory(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef slot = rng_percent(m->rng, 70) ? new_stack_slot(m, type)
                                                : new_global(m, "slot", LLVMConstNull(type));
    LLVMBuildStore(m->builder, value, slot);
    if (rng_percent(m->rng, 35)) {
        LLVMValueRef other = new_stack_slot(m, type), written = slot;
        if (rng_percent(m->rng, 50)) {
            LLVMBuildStore(m->builder, any_value(m, type), other);
        } else {
            LLVMValueRef size = int_constant(int_type(m, 64), (int64_t)allocation_size(m, type));
            LLVMBuildMemCpy(m->builder, other, 1, slot, 1, size);
        }
        slot = LLVMBuildSelect(m->builder, any_condition(m), written, other, "");
        if (rng_percent(m->rng, 30))
            LLVMBuildStore(m->builder, any_value(m, type), other);
    }
    return LLVMBuildLoad2(m->builder, type, slot, "");
}

static LLVMValueRef through_aggregate(mutation *m, LLVMValueRef value) {
    LLVMTypeRef fields[4];
    unsigned count = rng_between(m->rng, 1, G_N_ELEMENTS(fields));
    for (unsigned i = 0; i < count; i++)
        fields[i] = rng_percent(m->rng, 40) ? LLVMTypeOf(value) : random_type(m);
    unsigned index = rng_below(m->rng, count);
    fields[index] = LLVMTypeOf(value);
    LLVMTypeRef type = rng_percent(m->rng, 25) ? LLVMArrayType2(fields[index], count)
                                               : LLVMStructTypeInContext(m->context, fields, count,
                                                                         rng_percent(m->rng, 15));
    LLVMValueRef whole = LLVMBuildInsertValue(m->builder, any_value(m, type), value, index, "");
    if (rng_percent(m->rng, 35)) {
        LLVMValueRef other = any_value(m, type);
        whole = LLVMBuildSelect(m->builder, any_condition(m), whole, other, "");
    }
    if (rng_percent(m->rng, 50))
        whole = through_memory(m, whole);
    if (rng_percent(m->rng, 15))
        whole = LLVMBuildFreeze(m->builder, whole, "");
    return LLVMBuildExtractValue(m->builder, whole, index, "");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef value = LLVMGetOperand(site, 0);
    bool wraps = swarm_allows(m, "aggregate", 40) && rng_percent(m->rng, 70);
    LLVMSetOperand(site, 0, (wraps ? through_aggregate : through_memory)(m, value));
    return true;
}

const struct mutator reroute_value_mutator = {applies, rewrite};
