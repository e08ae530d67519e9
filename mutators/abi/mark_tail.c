// Changes the tail marker of any call, also of a library call that ends its function.
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool ends_function(LLVMValueRef call) {
    LLVMValueRef ret = LLVMIsAReturnInst(LLVMGetNextInstruction(call));
    return ret && (LLVMGetNumOperands(ret) == 0 || LLVMGetOperand(ret, 0) == call);
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    // A variadic musttail call forwards arguments that no other call can.
    return LLVMIsACallInst(site) && !ir_is_statepoint(site) &&
           LLVMGetNumOperandBundles(site) == 0 &&
           (is_own_site(site) || (is_site(site) && ends_function(site))) &&
           !(ir_is_musttail(site) && LLVMIsFunctionVarArg(site_type(site)));
}

// The engine undoes a marker on a call that reads its caller's frame.
static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMTypeRef own_type = LLVMGlobalGetValueType(ir_function_of(site));
    LLVMTailCallKind kind = rng_percent(m->rng, 80) ? LLVMTailCallKindTail : LLVMTailCallKindNoTail;
    if (is_own_site(site) && ends_function(site) && !LLVMIsFunctionVarArg(own_type) &&
        LLVMGetReturnType(own_type) == LLVMTypeOf(site) && swarm_allows(m, "musttail", 60) &&
        rng_percent(m->rng, 60))
        kind = LLVMTailCallKindMustTail;
    if (kind == LLVMGetTailCallKind(site))
        return false;
    LLVMSetTailCallKind(site, kind);
    return fix_up_calls(m);
}

const struct mutator mark_tail_mutator = {applies, rewrite};
