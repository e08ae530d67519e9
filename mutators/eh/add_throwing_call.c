// Calls a new function that throws on some runs.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/eh/exceptions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef callee = site_target(add_random_call(m, site, random_payload_count(m) - 1));
    return throw_before(m, LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(callee))) &&
           fix_up_calls(m);
}

const struct mutator add_throwing_call_mutator = {.rewrite = rewrite};
