// Sends any call through a statepoint, whether or not it collects.
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/safepoints.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return is_own_site(site) && !ir_is_statepoint(site) && !ir_is_musttail(site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    // Now and then the whole module changes to explicit statepoints.
    const bool may_switch = !strstr(m->header->config.passes, REWRITE_STATEPOINTS);
    if (may_switch && rng_percent(m->rng, 10))
        return make_explicit_safepoint(m, site) && fix_up_calls(m);
    if (LLVMGetGC(ir_function_of(site)) && !module_has_statepoints(m->module))
        return false;
    return make_safepoint(m, site) && fix_up_calls(m);
}

const struct mutator wrap_statepoint_mutator = {applies, rewrite};
