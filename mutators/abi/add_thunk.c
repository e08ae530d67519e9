// Sends a call through a function that only passes it on, with a tail or musttail call. A variadic
// one forwards its list unnamed.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return is_own_site(site) && LLVMIsAFunction(site_target(site)) &&
           site_type(site) == LLVMGlobalGetValueType(site_target(site));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef callee = site_target(site);
    LLVMTypeRef type = site_type(site);
    LLVMValueRef thunk = new_function(m, "thunk", type);
    LLVMSetFunctionCallConv(thunk, LLVMGetFunctionCallConv(callee));
    mirror_passing_attributes(callee, thunk);
    // Another call first clobbers the registers that hold the arguments.
    if (rng_percent(m->rng, 50))
        observe(m, random_constant(m, int_type(m, 32)));

    const unsigned count = LLVMCountParams(thunk);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    LLVMGetParams(thunk, arguments);
    LLVMValueRef call = build_matching_call(m, callee, arguments, count);
    build_return(m, call);
    const bool variadic = LLVMIsFunctionVarArg(type);
    if (variadic)
        ir_add_string_attribute(thunk, FUNCTION_INDEX, "thunk", "");
    LLVMSetTailCallKind(call, LLVMTailCallKindMustTail);
    if (!variadic && !(swarm_allows(m, "musttail", 60) && follows_convention(thunk)))
        LLVMSetTailCallKind(call, LLVMTailCallKindTail);
    LLVMSetOperand(site, site_target_operand(site), thunk);
    return fix_up_calls(m);
}

const struct mutator add_thunk_mutator = {applies, rewrite};
