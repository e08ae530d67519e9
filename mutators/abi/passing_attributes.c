// Adds attributes that change how a parameter or a result travels: extensions, inreg, and the
// registers that are set aside for a context.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static const char *extension_for(mutation *m, LLVMTypeRef type) {
    if (!is_integer(type) || ir_lane_bits(type) >= 64)
        return NULL;
    return rng_percent(m->rng, 50) ? "signext" : "zeroext";
}

static bool is_free(LLVMValueRef function, const char *attribute) {
    return convention_allows(LLVMGetFunctionCallConv(function), attribute) &&
           parameter_with(function, attribute) < 0;
}

static const char *const CONTEXTS[] = {"nest", "swiftself", "swiftasync"};

static void pass(mutation *m, const struct parameter_edit *edit, G_GNUC_UNUSED LLVMValueRef site,
                 G_GNUC_UNUSED const LLVMValueRef *removed, LLVMValueRef *added) {
    added[0] = payload_value(m, edit->types[0]);
}

static void receive(mutation *m, G_GNUC_UNUSED const struct parameter_edit *edit,
                    G_GNUC_UNUSED LLVMValueRef start, const LLVMValueRef *added,
                    G_GNUC_UNUSED LLVMValueRef *removed) {
    observe_payloads(m, added, 1);
}

static bool add_context(mutation *m, signature_group *members) {
    const char *attribute = RNG_PICK(m->rng, CONTEXTS);
    if (!is_free(group_leader(members), attribute))
        return false;
    struct parameter_edit edit = {
        .added = 1, .types = {pointer_type(m)}, .pass = pass, .receive = receive};
    edit.position = random_parameter_position(m, group_leader(members));
    group_edit_parameters(m, members, &edit);
    group_add_flag(members, edit.position + 1, attribute);
    return true;
}

static bool mark_parameters(mutation *m, const signature_group *members) {
    LLVMValueRef function = group_leader(members);
    bool changed = false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        const char *attribute = extension_for(m, LLVMTypeOf(LLVMGetParam(function, i)));
        if (!attribute && swarm_allows(m, "inreg", 30) && rng_percent(m->rng, 40))
            attribute = "inreg";
        if (attribute && !has_passing_attribute(function, i) && rng_percent(m->rng, 70)) {
            group_add_flag(members, i + 1, attribute);
            changed = true;
        }
    }
    return changed;
}

static bool mark_result(mutation *m, LLVMValueRef function) {
    g_autoptr(signature_group) members = group_of(function, SHARE_EVERYTHING);
    const char *attribute = extension_for(m, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    if (!members || !attribute || ir_attribute(function, LLVMAttributeReturnIndex, "signext") ||
        ir_attribute(function, LLVMAttributeReturnIndex, "zeroext"))
        return false;
    group_add_flag(members, LLVMAttributeReturnIndex, attribute);
    return true;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_PARAMETERS);
    if (!members)
        return false;
    bool changed = rng_percent(m->rng, 60) && add_context(m, members);
    changed |= mark_parameters(m, members);
    changed |= mark_result(m, group_leader(members));
    return changed && fix_up_calls(m);
}

const struct mutator passing_attributes_mutator = {at_own_site, rewrite};
