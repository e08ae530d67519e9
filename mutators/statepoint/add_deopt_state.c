// Adds values to a safepoint's "deopt" bundle. The collector reads them from the stack map.
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/safepoints.h"

static bool applies(mutation *m, LLVMValueRef site) {
    const struct value_facts *facts = is_site(site) ? facts_of(m, site) : NULL;
    return facts && facts->ever_collected && !ir_is_musttail(site);
}

// Statepoints, "Stack Map Format", supports no value wider than 64 bits.
static LLVMValueRef deopt_value(mutation *m) {
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 15)
        return any_object(m);
    if (draw < 22)
        return new_stack_slot(m, int_type(m, 64));
    LLVMTypeRef type = random_scalar_type(m);
    if (ir_lane_bits(type) > 64)
        type = int_type(m, 64);
    if (draw < 26)
        return LLVMGetPoison(type);
    return draw < 55 ? unique_payload(m, type) : any_value(m, type);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (!(site = make_safepoint(m, site)))
        return false;
    place_before(m, site);
    g_autoptr(call_plan) plan = call_plan_read(site);
    GPtrArray *state = call_plan_bundle(plan, "deopt");
    for (unsigned count = random_payload_count(m); count > 0; count--) {
        const unsigned position = rng_below(m->rng, state->len + 1);
        g_ptr_array_insert(state, (int)position, deopt_value(m));
    }
    plan->tail = LLVMTailCallKindNone;
    call_replace(site, plan);
    return fix_up_calls(m);
}

const struct mutator add_deopt_state_mutator = {applies, rewrite};
