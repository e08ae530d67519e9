// Repeats an invoke just before itself, with the same pad, whose phis tell the two apart.
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    if (!LLVMIsAInvokeInst(site) || !is_open_site(site) ||
        !is_always_entered(LLVMGetUnwindDest(site)))
        return false;
    // Relocates tie a pad to one statepoint.
    LLVMValueRef landing = ir_first_non_phi(LLVMGetUnwindDest(site));
    return LLVMGetTypeKind(LLVMTypeOf(landing)) != LLVMTokenTypeKind || !LLVMGetFirstUse(landing);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(call_plan) plan = call_plan_read(site);
    plan->normal = open_gap(m, site);
    call_plan_drop_bundle(plan, "gc-live");
    LLVMValueRef first = call_plan_build(plan, m->builder);
    ir_extend_phis(plan->unwind, plan->normal, LLVMGetInstructionParent(first));
    LLVMValueRef result = site_result(first);
    if (result && is_plain_data(LLVMTypeOf(result))) {
        place_before(m, site);
        observe(m, result);
    }

    LLVMTypeRef types[MAX_PAYLOADS];
    LLVMValueRef values[MAX_PAYLOADS];
    const unsigned count = random_payload_count(m);
    random_payload_types(m, types, count);
    place_before(m, site);
    for (unsigned i = 0; i < count; i++)
        values[i] = payload_value(m, types[i]);
    observe_in_pad(m, site, values, count, true);
    return fix_up_calls(m);
}

const struct mutator share_pad_mutator = {applies, rewrite};
