// Gives a callee Swift's convention and its error register, which it sets and its callers read.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/vararg/lists.h"

static bool applies(mutation *m, LLVMValueRef site) {
    return is_own_site(site) && !LLVMIsFunctionVarArg(site_type(site)) &&
           swarm_allows(m, "swifterror", 30);
}

// The C API cannot set the flag on an alloca, so one that has it is parsed and cloned.
static LLVMValueRef new_error_slot(mutation *m, LLVMValueRef function) {
    static const char TEXT[] = "define void @f() { %e = alloca swifterror ptr, align 8 ret void }";
    g_autoptr(GBytes) text = g_bytes_new_static(TEXT, strlen(TEXT));
    LLVMModuleRef source = module_parse(m->context, "swifterror", text, NULL);
    LLVMValueRef slot = LLVMInstructionClone(
        LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetFirstFunction(source))));
    LLVMDisposeModule(source);
    g_auto(LLVMBuilderRef) builder =
        ir_builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMInsertIntoBuilder(builder, slot);
    return slot;
}

static void pass(mutation *m, const struct parameter_edit *edit, LLVMValueRef site,
                 G_GNUC_UNUSED const LLVMValueRef *removed, LLVMValueRef *added) {
    LLVMValueRef caller = ir_function_of(site);
    const bool in_group =
        g_ptr_array_find(((signature_group *)edit->context)->functions, caller, NULL);
    const int own = in_group ? (int)edit->position : parameter_with(caller, "swifterror");
    if (own >= 0) {
        added[0] = LLVMGetParam(caller, own);
    } else {
        added[0] = new_error_slot(m, caller);
        LLVMBuildStore(m->builder, LLVMConstNull(pointer_type(m)), added[0]);
    }
    if (!is_open_site(site))
        return;
    place_before(m, after_site(site));
    LLVMValueRef error = LLVMBuildLoad2(m->builder, pointer_type(m), added[0], "");
    LLVMValueRef none = LLVMBuildIsNull(m->builder, error, "");
    error = LLVMBuildSelect(m->builder, none, payload_value(m, pointer_type(m)), error, "");
    observe_payloads(m, &error, 1);
}

static void receive(mutation *m, G_GNUC_UNUSED const struct parameter_edit *edit,
                    LLVMValueRef start, const LLVMValueRef *added,
                    G_GNUC_UNUSED LLVMValueRef *removed) {
    LLVMValueRef later = pick_reached_point(m, ir_function_of(start));
    if (later)
        place_before(m, later);
    LLVMValueRef error = payload_value(m, pointer_type(m));
    if (rng_percent(m->rng, 50))
        error = LLVMBuildSelect(m->builder, any_condition(m), error, LLVMConstNull(pointer_type(m)),
                                "");
    LLVMBuildStore(m->builder, error, added[0]);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    if (!members)
        return false;
    LLVMValueRef leader = group_leader(members);
    for (unsigned i = 0; i < members->functions->len; i++) {
        LLVMValueRef function = members->functions->pdata[i];
        if (parameter_with(function, "swifterror") >= 0 || touches_lists(function) ||
            LLVMGlobalGetValueType(function) != LLVMGlobalGetValueType(leader))
            return false;
    }
    group_set_convention(members, LLVMSwiftCallConv);
    struct parameter_edit edit = {.added = 1,
                                  .types = {pointer_type(m)},
                                  .pass = pass,
                                  .receive = receive,
                                  .context = members};
    edit.position = random_parameter_position(m, leader);
    group_edit_parameters(m, members, &edit);
    group_add_flag(members, edit.position + 1, "swifterror");
    return fix_up_calls(m);
}

const struct mutator add_swifterror_mutator = {applies, rewrite};
