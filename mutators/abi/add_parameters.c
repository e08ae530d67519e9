// Adds parameters anywhere in a signature, which pushes the others into later registers or onto
// the stack.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

// A musttail caller has just got the same parameters, and may hand them on in any order.
static LLVMValueRef own_parameter(mutation *m, LLVMValueRef site, const struct parameter_edit *edit,
                                  LLVMTypeRef type) {
    LLVMValueRef caller = ir_function_of(site);
    const unsigned position = edit->position + rng_below(m->rng, edit->added);
    if (!g_ptr_array_find(((signature_group *)edit->context)->functions, caller, NULL))
        return NULL;
    LLVMValueRef parameter = LLVMGetParam(caller, position);
    return LLVMTypeOf(parameter) == type ? parameter : NULL;
}

static void pass(mutation *m, const struct parameter_edit *edit, LLVMValueRef site,
                 G_GNUC_UNUSED const LLVMValueRef *removed, LLVMValueRef *added) {
    for (unsigned i = 0; i < edit->added; i++) {
        added[i] = own_parameter(m, site, edit, edit->types[i]);
        if (!added[i])
            added[i] = payload_value(m, edit->types[i]);
    }
}

static void receive(mutation *m, const struct parameter_edit *edit, LLVMValueRef start,
                    const LLVMValueRef *added, G_GNUC_UNUSED LLVMValueRef *removed) {
    // An unused one is for deadargelim to remove, and a late use keeps the others alive for long.
    const unsigned unused = rng_percent(m->rng, 10);
    LLVMValueRef later = pick_reached_point(m, ir_function_of(start));
    if (later && rng_percent(m->rng, 50))
        place_before(m, later);
    observe_payloads(m, added + unused, edit->added - unused);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_PARAMETERS);
    if (!members)
        return false;
    struct parameter_edit edit = {.pass = pass, .receive = receive, .context = members};
    edit.position = random_parameter_position(m, group_leader(members));
    edit.added = random_payload_count(m);
    random_payload_types(m, edit.types, edit.added);
    group_edit_parameters(m, members, &edit);
    return fix_up_calls(m);
}

const struct mutator add_parameters_mutator = {at_own_site, rewrite};
