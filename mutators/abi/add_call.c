// Calls a new function with a random signature and convention.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef call = add_random_call(m, site, random_payload_count(m));
    // A short call of the C convention is what every program has already.
    if (LLVMGetInstructionCallConv(call) == LLVMCCallConv && site_argument_count(call) <= 6) {
        LLVMSetInstructionCallConv(call, LLVMFastCallConv);
        LLVMSetFunctionCallConv(site_target(call), LLVMFastCallConv);
    }
    return fix_up_calls(m);
}

const struct mutator add_call_mutator = {.rewrite = rewrite};
