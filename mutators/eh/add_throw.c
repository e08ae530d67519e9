// Makes any function throw, from any point.
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/eh/exceptions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(mutation *m, LLVMValueRef site) {
    if (!can_insert_before(site) || !is_own_function(ir_function_of(site)))
        return false;
    // Code that runs once would never run again if it came after the throw.
    return times_entered(m, LLVMGetInstructionParent(site)) > 1 || LLVMIsAReturnInst(site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    return throw_before(m, site) && fix_up_calls(m);
}

const struct mutator add_throw_mutator = {applies, rewrite};
