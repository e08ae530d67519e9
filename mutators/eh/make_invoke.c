// Gives any call a landing pad, whether or not it throws.
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsACallInst(site) && is_open_site(site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    return (rng_percent(m->rng, 35) ? catch_at(m, site) : intercept_at(m, site)) && fix_up_calls(m);
}

const struct mutator make_invoke_mutator = {applies, rewrite};
