// Prints a value that is already in use: many rewrites are right only for a value with one user.
#include "mutators/toolkit/toolkit.h"

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    LLVMValueRef value = pick_live(m, is_plain_data);
    if (!value || LLVMIsAArgument(value))
        return false;
    consume(m, value);
    return true;
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMGetPreviousInstruction(site) && can_insert_before(site);
}

const struct mutator add_use_mutator = {applies, rewrite};
