// Adds guards that held throughout the last run, and code that could use what they say.
#include "ir/managed/patchpoints.h"
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/guards.h"

enum { MOST_STATE = 4 };

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && can_have_guards(ir_function_of(site));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    for (unsigned left = rng_between(m->rng, 1, 3); left > 0; left--) {
        LLVMValueRef condition = build_truth(m, rng_below(m->rng, 3)), state[MOST_STATE];
        if (!condition)
            return false;
        const unsigned count = rng_below(m->rng, MOST_STATE + 1);
        for (unsigned i = 0; i < count; i++) {
            state[i] = rng_percent(m->rng, 30) ? build_consequence(m) : recordable_value(m);
            if (!fits_a_register(LLVMTypeOf(state[i])))
                state[i] = condition;
        }
        build_guard(m, condition, state, count);
        if (rng_percent(m->rng, 60))
            consume(m, build_consequence(m));
    }
    shape_guards(m, ir_function_of(site), random_guard_form(m));
    return fix_up_calls(m);
}

const struct mutator add_speculation_mutator = {applies, rewrite};
