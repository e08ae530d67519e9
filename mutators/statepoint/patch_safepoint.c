// Leaves a safepoint's call for the runtime to patch in. A call that a pass will make a statepoint
// of says so in attributes, and may be a transition to other code as well.
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "oracles/native/patch_sites.h"

static bool applies(mutation *m, LLVMValueRef site) {
    if (!is_own_site(site) || !LLVMIsAFunction(site_target(site)))
        return false;
    return ir_is_statepoint(site) ||
           (LLVMGetGC(ir_function_of(site)) && !module_has_statepoints(m->module) &&
            can_be_statepoint(site));
}

static void set_number(LLVMValueRef call, const char *attribute, unsigned number) {
    g_autofree char *digits = g_strdup_printf("%u", number);
    ir_add_string_attribute(call, FUNCTION_INDEX, attribute, digits);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const unsigned bytes = rng_between(m->rng, 5, 24);
    if (ir_is_statepoint(site)) {
        LLVMSetOperand(site, STATEPOINT_PATCH_BYTES, int_constant(int_type(m, 32), bytes));
        prepare_patch_sites(m->module);
        return true;
    }
    set_number(site, "statepoint-id", rng_between(m->rng, 1000, 1000000));
    set_number(site, "statepoint-num-patch-bytes", bytes);
    if (rng_percent(m->rng, 40)) {
        g_autoptr(call_plan) plan = call_plan_read(site);
        g_ptr_array_add(call_plan_bundle(plan, "gc-transition"), payload_value(m, int_type(m, 64)));
        plan->tail = LLVMTailCallKindNone;
        call_replace(site, plan);
    }
    return fix_up_calls(m);
}

const struct mutator patch_safepoint_mutator = {applies, rewrite};
