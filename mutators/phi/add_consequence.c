// Tests again, or computes with, what an earlier comparison looked at.
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(site)) && can_insert_before(site);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    LLVMValueRef value = build_consequence(m);
    consume(m, value);
    return !LLVMIsConstant(value);
}

const struct mutator add_consequence_mutator = {applies, rewrite};
