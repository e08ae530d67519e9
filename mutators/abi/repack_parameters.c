// Passes neighbouring parameters as one: a first-class aggregate, a byval record, or a pointer to
// a record, which argument promotion takes apart again.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

enum packing { AS_AGGREGATE, AS_BYVAL, AS_POINTER };

struct record {
    enum packing packing;
    LLVMTypeRef type; // The parameters, perhaps followed by filler.
    unsigned alignment;
};

static void pass(mutation *m, const struct parameter_edit *edit, G_GNUC_UNUSED LLVMValueRef site,
                 const LLVMValueRef *removed, LLVMValueRef *added) {
    const struct record *record = edit->context;
    LLVMValueRef whole = LLVMConstNull(record->type);
    for (unsigned i = 0; i < edit->removed; i++)
        whole = LLVMBuildInsertValue(m->builder, whole, removed[i], i, "");
    added[0] = whole;
    if (record->packing == AS_AGGREGATE)
        return;
    added[0] = new_stack_slot(m, record->type);
    LLVMSetAlignment(added[0], record->alignment);
    LLVMBuildStore(m->builder, whole, added[0]);
}

static void receive(mutation *m, const struct parameter_edit *edit,
                    G_GNUC_UNUSED LLVMValueRef start, const LLVMValueRef *added,
                    LLVMValueRef *removed) {
    const struct record *record = edit->context;
    for (unsigned i = 0; i < edit->removed; i++) {
        if (record->packing == AS_AGGREGATE) {
            removed[i] = LLVMBuildExtractValue(m->builder, added[0], i, "");
            continue;
        }
        LLVMValueRef field = LLVMBuildStructGEP2(m->builder, record->type, added[0], i, "");
        removed[i] = LLVMBuildLoad2(m->builder, edit->removed_types[i], field, "");
    }
}

static bool can_pack(LLVMValueRef function, unsigned position) {
    return position < LLVMCountParams(function) && !has_passing_attribute(function, position) &&
           !ir_holds_reference(LLVMTypeOf(LLVMGetParam(function, position)));
}

static struct record random_record(mutation *m, const signature_group *members,
                                   const struct parameter_edit *edit) {
    struct record record = {.packing = rng_below(m->rng, 3)};
    // A tail callee may read its caller's frame only through byval.
    if (record.packing == AS_POINTER && group_has_musttail(members))
        record.packing = AS_BYVAL;
    LLVMTypeRef fields[MAX_PAYLOADS];
    unsigned count = 0;
    for (; count < edit->removed; count++)
        fields[count] = LLVMTypeOf(LLVMGetParam(group_leader(members), edit->position + count));
    if (record.packing == AS_BYVAL && rng_percent(m->rng, 30))
        fields[count++] = LLVMArrayType2(int_type(m, 64), rng_between(m->rng, 1, 20));
    record.type = LLVMStructTypeInContext(m->context, fields, count, false);
    const unsigned natural =
        LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(m->module), record.type);
    const unsigned wanted = rng_percent(m->rng, 25) ? 16U << rng_below(m->rng, 3) : 1;
    record.alignment = MAX(natural, wanted);
    return record;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_PARAMETERS);
    if (!members)
        return false;
    struct parameter_edit edit = {.added = 1, .pass = pass, .receive = receive};
    edit.position = rng_below(m->rng, LLVMCountParams(group_leader(members)));
    const unsigned wanted = rng_between(m->rng, 1, 5);
    while (edit.removed < wanted && can_pack(group_leader(members), edit.position + edit.removed))
        edit.removed++;
    if (edit.removed == 0)
        return false;
    struct record record = random_record(m, members, &edit);
    edit.context = &record;
    edit.types[0] = record.packing == AS_AGGREGATE ? record.type : pointer_type(m);
    group_edit_parameters(m, members, &edit);
    if (record.packing == AS_BYVAL)
        group_pass_byval(members, edit.position, record.type, record.alignment);
    if (record.packing != AS_AGGREGATE && rng_percent(m->rng, 60))
        LLVMSetLinkage(group_leader(members), LLVMInternalLinkage);
    return fix_up_calls(m);
}

const struct mutator repack_parameters_mutator = {at_own_site, rewrite};
