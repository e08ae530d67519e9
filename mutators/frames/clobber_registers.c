// Inline assembly that overwrites many registers, so that what lives across it must be saved or
// spilled. A few live values go through it in tied operands.
#include "mutators/toolkit/assembly/statements.h"
#include "mutators/toolkit/calls/payload.h"

enum { MOST_TIED = 4 };

static bool applies(mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && swarm_allows(m, "inline-asm", 40);
}

static LLVMTypeRef tied_type(mutation *m) {
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 55)
        return random_register_type(m);
    if (draw < 70)
        return pointer_type(m);
    LLVMTypeRef real =
        draw % 2 ? LLVMFloatTypeInContext(m->context) : LLVMDoubleTypeInContext(m->context);
    return draw < 90 ? real : LLVMVectorType(real, 128 / total_bits(real));
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    g_auto(asm_draft) statement = asm_new(m, tied_type(m));
    for (unsigned i = rng_below(m->rng, MOST_TIED + 1); i > 0; i--)
        asm_register(&statement, USE_UPDATE, payload_value(m, statement.type));
    LLVMValueRef kept = pick_live(m, is_plain_data);
    const unsigned general = rng_between(m->rng, 3, 16);
    asm_clobbers(&statement, general, rng_percent(m->rng, 50) ? rng_between(m->rng, 8, 20) : 0);
    g_autoptr(call_plan) plan = asm_call(&statement);
    asm_observe(&statement, call_plan_build(plan, m->builder));
    if (kept)
        observe(m, kept);
    return true;
}

const struct mutator clobber_registers_mutator = {applies, rewrite};
