// Makes a call's target or one of its arguments arrive by a longer way: through memory, a table,
// an aggregate, a select or a phi. For the target, that makes the call indirect.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

enum { MAX_ENTRIES = 4 };

// What arrives if the wrong way is taken.
static LLVMValueRef decoy(mutation *m, LLVMTypeRef type) {
    if (ir_holds_reference(type))
        return LLVMConstNull(type);
    return opaque_constant(m, random_constant(m, type));
}

static LLVMValueRef through_memory(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsAConstant(value))
        return opaque_constant(m, value);
    LLVMValueRef slot = new_stack_slot(m, type);
    LLVMSetVolatile(LLVMBuildStore(m->builder, value, slot), true);
    return LLVMBuildLoad2(m->builder, type, slot, "");
}

// An array or a struct that holds the value at `position`.
static LLVMValueRef aggregate_with(mutation *m, LLVMValueRef value, unsigned count,
                                   unsigned position, bool as_array) {
    LLVMTypeRef fields[MAX_ENTRIES];
    for (unsigned i = 0; i < count; i++)
        fields[i] =
            i == position || rng_percent(m->rng, 50) ? LLVMTypeOf(value) : random_scalar_type(m);
    LLVMTypeRef type = as_array ? LLVMArrayType2(LLVMTypeOf(value), count)
                                : LLVMStructTypeInContext(m->context, fields, count, false);
    return LLVMBuildInsertValue(m->builder, random_constant(m, type), value, position, "");
}

static LLVMValueRef through_aggregate(mutation *m, LLVMValueRef value) {
    const unsigned count = rng_between(m->rng, 2, MAX_ENTRIES), position = rng_below(m->rng, count);
    LLVMValueRef whole = aggregate_with(m, value, count, position, rng_percent(m->rng, 40));
    return LLVMBuildExtractValue(m->builder, through_memory(m, whole), position, "");
}

static LLVMValueRef through_table(mutation *m, LLVMValueRef constant) {
    const unsigned count = rng_between(m->rng, 2, MAX_ENTRIES), position = rng_below(m->rng, count);
    LLVMValueRef table = new_global(m, "table", aggregate_with(m, constant, count, position, true));
    LLVMValueRef index = opaque_constant(m, int_constant(int_type(m, 32), position));
    LLVMValueRef entry = LLVMBuildGEP2(m->builder, LLVMTypeOf(constant), table, &index, 1, "");
    return LLVMBuildLoad2(m->builder, LLVMTypeOf(constant), entry, "");
}

static LLVMValueRef through_select(mutation *m, LLVMValueRef value) {
    LLVMValueRef always = opaque_constant(m, int_constant(int_type(m, 1), 1));
    return LLVMBuildSelect(m->builder, always, value, decoy(m, LLVMTypeOf(value)), "");
}

static LLVMValueRef through_phi(mutation *m, LLVMValueRef site, LLVMValueRef value) {
    LLVMValueRef always = opaque_constant(m, int_constant(int_type(m, 1), 1));
    LLVMBasicBlockRef join = open_gap(m, site), from[] = {LLVMGetInsertBlock(m->builder), NULL};
    from[1] = new_block(m);
    LLVMBuildCondBr(m->builder, always, join, from[1]);
    LLVMPositionBuilderAtEnd(m->builder, from[1]);
    LLVMValueRef inputs[] = {value, decoy(m, LLVMTypeOf(value))};
    LLVMBuildBr(m->builder, join);
    LLVMPositionBuilderBefore(m->builder, site);
    LLVMValueRef phi = LLVMBuildPhi(m->builder, LLVMTypeOf(value), "");
    LLVMAddIncoming(phi, inputs, from, 2);
    return phi;
}

static LLVMValueRef reroute(mutation *m, LLVMValueRef site, LLVMValueRef value) {
    // The collector does not see references in memory or in aggregates.
    const unsigned ways = swarm_allows(m, "aggregate", 40) ? 5 : 4;
    switch (rng_below(m->rng, ir_holds_reference(LLVMTypeOf(value)) ? 2 : ways)) {
    case 0:
        return through_select(m, value);
    case 1:
        return through_phi(m, site, value);
    case 2:
        return through_memory(m, value);
    case 3:
        return LLVMIsAConstant(value) ? through_table(m, value) : through_memory(m, value);
    default:
        return through_aggregate(m, value);
    }
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    unsigned operand = site_target_operand(site);
    if (site_argument_count(site) > 0 && rng_percent(m->rng, 35)) {
        const unsigned position = rng_below(m->rng, site_argument_count(site));
        if (ir_attribute(site, site_attribute_index(site, position), "swifterror"))
            return false;
        operand = site_argument_operand(site, position);
    }
    LLVMValueRef value = LLVMGetOperand(site, operand);
    if (!is_pointer_type(LLVMTypeOf(value)) && !is_plain_data(LLVMTypeOf(value)))
        return false;
    LLVMSetOperand(site, operand, reroute(m, site, value));
    return fix_up_calls(m);
}

const struct mutator reroute_operand_mutator = {at_own_site, rewrite};
