// Adds byval parameters. The callee reads its copy and scribbles on it, which the caller's must
// survive.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

struct copies {
    const signature_group *members;
    LLVMTypeRef type;
    unsigned alignment;
};

static LLVMValueRef new_original(mutation *m, const struct copies *copies) {
    LLVMValueRef original;
    if (rng_percent(m->rng, 50)) {
        original = new_global(m, "original", random_constant(m, copies->type));
    } else {
        original = new_stack_slot(m, copies->type);
        LLVMBuildStore(m->builder, payload_value(m, copies->type), original);
    }
    LLVMSetAlignment(original, copies->alignment);
    return original;
}

static void pass(mutation *m, const struct parameter_edit *edit, LLVMValueRef site,
                 G_GNUC_UNUSED const LLVMValueRef *removed, LLVMValueRef *added) {
    const struct copies *copies = edit->context;
    LLVMValueRef caller = ir_function_of(site);
    const bool has_own = g_ptr_array_find(copies->members->functions, caller, NULL);
    for (unsigned i = 0; i < edit->added; i++) {
        added[i] = has_own && rng_percent(m->rng, 70)
                       ? LLVMGetParam(caller, edit->position + rng_below(m->rng, edit->added))
                       : new_original(m, copies);
    }
    if (is_open_site(site)) {
        place_before(m, after_site(site));
        observe(m, LLVMBuildLoad2(m->builder, copies->type, added[0], ""));
    }
}

static void receive(mutation *m, const struct parameter_edit *edit,
                    G_GNUC_UNUSED LLVMValueRef start, const LLVMValueRef *added,
                    G_GNUC_UNUSED LLVMValueRef *removed) {
    const struct copies *copies = edit->context;
    for (unsigned i = 0; i < edit->added; i++) {
        observe(m, LLVMBuildLoad2(m->builder, copies->type, added[i], ""));
        if (rng_percent(m->rng, 50))
            LLVMSetVolatile(LLVMBuildStore(m->builder, random_constant(m, copies->type), added[i]),
                            true);
    }
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_PARAMETERS);
    if (!members)
        return false;
    struct copies copies = {members, random_type(m), rng_percent(m->rng, 20) ? 32 : 1};
    copies.alignment = MAX(copies.alignment,
                           LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(m->module), copies.type));
    struct parameter_edit edit = {.types = {pointer_type(m), pointer_type(m)},
                                  .pass = pass,
                                  .receive = receive,
                                  .context = &copies};
    edit.position = random_parameter_position(m, group_leader(members));
    edit.added = rng_between(m->rng, 1, 2);
    group_edit_parameters(m, members, &edit);
    for (unsigned i = 0; i < edit.added; i++)
        group_pass_byval(members, edit.position + i, copies.type, copies.alignment);
    return fix_up_calls(m);
}

const struct mutator add_byval_mutator = {at_own_site, rewrite};
