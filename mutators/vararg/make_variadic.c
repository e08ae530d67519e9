// Makes any callee variadic, or lengthens its list. Elsewhere it adds a variadic call.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/vararg/extend.h"

static bool make_variadic(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    const unsigned moved = rng_percent(m->rng, 50) ? random_payload_count(m) : 0;
    const unsigned added = moved && rng_percent(m->rng, 40) ? 0 : random_payload_count(m);
    return members && extend_list(m, members, moved, added) && fix_up_calls(m);
}

static bool add_variadic_call(mutation *m, LLVMValueRef site) {
    site = add_random_call(m, site, random_payload_count(m) - 1);
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    return extend_list(m, members, 0, random_payload_count(m)) && fix_up_calls(m);
}

const struct mutator make_variadic_mutator = {at_own_site, make_variadic};
const struct mutator add_variadic_call_mutator = {.rewrite = add_variadic_call};
