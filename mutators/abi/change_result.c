// Returns more than before, or returns through memory.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

enum { MAX_FIELDS = 6 };

// A function that returned nothing now returns a payload. Any other returns a struct of payloads
// and its old result, which is the field that has the old type first.
static unsigned old_field(const struct result_edit *edit) {
    unsigned field = 0;
    while (ir_element_type(edit->type, field) != edit->old_type)
        field++;
    return field;
}

static LLVMValueRef give(mutation *m, const struct result_edit *edit, LLVMValueRef old) {
    if (!old)
        return payload_value(m, edit->type);
    LLVMValueRef whole = LLVMConstNull(edit->type);
    for (unsigned i = 0; i < ir_element_count(edit->type); i++) {
        LLVMValueRef field =
            i == old_field(edit) ? old : payload_value(m, ir_element_type(edit->type, i));
        whole = LLVMBuildInsertValue(m->builder, whole, field, i, "");
    }
    return whole;
}

static LLVMValueRef take(mutation *m, const struct result_edit *edit,
                         G_GNUC_UNUSED LLVMValueRef site, LLVMValueRef result) {
    if (is_void(edit->old_type)) {
        observe_payloads(m, &result, 1);
        return NULL;
    }
    LLVMValueRef added[MAX_FIELDS];
    unsigned count = 0;
    for (unsigned i = 0; i < ir_element_count(edit->type); i++) {
        if (i != old_field(edit))
            added[count++] = LLVMBuildExtractValue(m->builder, result, i, "");
    }
    observe_payloads(m, added, count);
    return LLVMBuildExtractValue(m->builder, result, old_field(edit), "");
}

static LLVMTypeRef widened(mutation *m, LLVMTypeRef old) {
    if (is_void(old))
        return random_payload_type(m);
    LLVMTypeRef fields[MAX_FIELDS];
    const unsigned count = rng_percent(m->rng, 55) ? 2 : rng_between(m->rng, 3, MAX_FIELDS);
    random_payload_types(m, fields, count);
    for (unsigned i = 0; i < count; i++) {
        if (ir_holds_reference(fields[i]))
            fields[i] = int_type(m, 64);
    }
    fields[rng_below(m->rng, count)] = old;
    return LLVMStructTypeInContext(m->context, fields, count, false);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    LLVMTypeRef old = LLVMGetReturnType(site_type(site));
    if (!members || ir_holds_reference(old) || parameter_with(group_leader(members), "sret") >= 0)
        return false;
    if (!is_void(old) && rng_percent(m->rng, 35))
        return group_return_in_memory(m, members, rng_percent(m->rng, 80)) && fix_up_calls(m);
    struct result_edit edit = {.type = widened(m, old), .give = give, .take = take};
    group_edit_result(m, members, &edit);
    return fix_up_calls(m);
}

const struct mutator change_result_mutator = {at_own_site, rewrite};
