// Ends the program with a guard that fails, so that the runtime reads its state and its caller's.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/guards.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return ir_opcode(site) == LLVMRet && can_insert_before(site) &&
           g_str_equal(ir_name(ir_function_of(site)), "main");
}

static void fail_before(mutation *m, LLVMValueRef position) {
    LLVMValueRef state[MAX_PAYLOADS];
    place_before(m, position);
    const unsigned count = random_payload_count(m);
    for (unsigned i = 0; i < count; i++)
        state[i] = recordable_value(m);
    build_guard(m, opaque_constant(m, LLVMConstNull(int_type(m, 1))), state, count);
    shape_guards(m, ir_function_of(position), random_guard_form(m));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    observe(m, LLVMGetOperand(site, 0));
    if (can_have_guards(ir_function_of(site)) && rng_percent(m->rng, 30)) {
        fail_before(m, site);
        return fix_up_calls(m);
    }
    LLVMValueRef call = add_random_call(m, site, random_payload_count(m));
    LLVMValueRef callee = ir_callee(call);
    if (rng_percent(m->rng, 60)) {
        place_before(m, call);
        g_autoptr(call_plan) plan = call_plan_read(call);
        for (unsigned left = random_payload_count(m); left > 0; left--)
            g_ptr_array_add(call_plan_bundle(plan, "deopt"), recordable_value(m));
        call_replace(call, plan);
    }
    fail_before(m, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(callee)));
    if (rng_percent(m->rng, 40))
        ir_remove_attribute(callee, FUNCTION_INDEX, "noinline");
    return fix_up_calls(m);
}

const struct mutator deoptimize_at_end_mutator = {applies, rewrite};
