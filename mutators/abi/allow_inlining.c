// Lets the inliner merge a callee, with its pads, statepoints, lists and copies, into its callers.
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    LLVMValueRef callee = is_own_site(site) ? LLVMIsAFunction(site_target(site)) : NULL;
    return callee && ir_attribute(callee, FUNCTION_INDEX, "noinline") &&
           !ir_attribute(callee, FUNCTION_INDEX, "optnone") &&
           !ir_attribute(ir_function_of(site), FUNCTION_INDEX, "optnone");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef callee = site_target(site);
    ir_remove_attribute(callee, FUNCTION_INDEX, "noinline");
    if (rng_percent(m->rng, 50))
        ir_add_attribute(callee, FUNCTION_INDEX, "alwaysinline", 0);
    return fix_up_calls(m);
}

const struct mutator allow_inlining_mutator = {applies, rewrite};
