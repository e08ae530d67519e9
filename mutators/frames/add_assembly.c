// A statement of inline assembly with a few instructions on operands of every kind.
#include "mutators/toolkit/assembly/statements.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "oracles/assembly/instructions.h"

static bool applies(mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && swarm_allows(m, "inline-asm", 40);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = random_register_type(m);
    if (swarm_allows(m, "vector", 45) && rng_percent(m->rng, 20))
        type = LLVMVectorType(type, 128 / total_bits(type));
    g_auto(asm_draft) statement = asm_new(m, type);
    asm_computation(&statement);
    for (unsigned i = rng_below(m->rng, 3); statement.has_flags && i > 0; i--)
        asm_flag_output(&statement, rng_below(m->rng, CONDITION_COUNT));
    if (rng_percent(m->rng, 50))
        asm_clobbers(&statement, rng_below(m->rng, 10), 0);
    statement.can_unwind = m->families & FAMILY_BIT(FAMILY_EH) &&
                           !LLVMGetGC(ir_function_of(site)) && rng_percent(m->rng, 20);
    g_autoptr(call_plan) plan = asm_call(&statement);
    LLVMValueRef call = call_plan_build(plan, m->builder);
    asm_observe(&statement, call);
    return (!statement.can_unwind || intercept_at(m, call)) && fix_up_calls(m);
}

const struct mutator add_assembly_mutator = {applies, rewrite};
