// The edits of mutators/toolkit/calls/group.h that change a function's type.
#include "mutators/toolkit/calls/group.h"

#include "ir/functions.h"
#include "ir/managed/deopt.h"

// Takes over the uses of a value that is about to go, until its successor exists.
static LLVMValueRef stand_in_for(mutation *m, LLVMValueRef value, LLVMValueRef position) {
    LLVMPositionBuilderBefore(m->builder, position);
    LLVMValueRef stand_in = LLVMBuildFreeze(m->builder, LLVMGetPoison(LLVMTypeOf(value)), "");
    LLVMReplaceAllUsesWith(value, stand_in);
    return stand_in;
}

static void resolve(LLVMValueRef stand_in, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(stand_in, value);
    ir_erase(stand_in);
}

static GPtrArray *parameter_types(LLVMTypeRef type) {
    GPtrArray *types = g_ptr_array_new();
    g_ptr_array_set_size(types, (int)LLVMCountParamTypes(type));
    LLVMGetParamTypes(type, (LLVMTypeRef *)types->pdata);
    return types;
}

static unsigned added_to_prototype(const struct parameter_edit *edit) {
    return edit->variadic ? 0 : edit->added;
}

static LLVMTypeRef edited_type(LLVMTypeRef type, const struct parameter_edit *edit) {
    g_autoptr(GPtrArray) types = parameter_types(type);
    if (edit->removed)
        g_ptr_array_remove_range(types, edit->position, edit->removed);
    for (unsigned i = 0; i < added_to_prototype(edit); i++)
        g_ptr_array_insert(types, (int)(edit->position + i), edit->types[i]);
    return LLVMFunctionType(LLVMGetReturnType(type), (LLVMTypeRef *)types->pdata, types->len,
                            edit->variadic || LLVMIsFunctionVarArg(type));
}

static LLVMValueRef edit_function(mutation *m, LLVMValueRef function,
                                  const struct parameter_edit *edit) {
    LLVMValueRef stand_ins[MAX_PAYLOADS] = {0}, added[MAX_PAYLOADS], removed[MAX_PAYLOADS];
    for (unsigned i = 0; i < edit->removed; i++)
        stand_ins[i] =
            stand_in_for(m, LLVMGetParam(function, edit->position + i), function_start(function));

    LLVMTypeRef type = edited_type(LLVMGlobalGetValueType(function), edit);
    const unsigned count = LLVMCountParamTypes(type), inserted = added_to_prototype(edit);
    g_autofree int *origins = g_new(int, count);
    for (unsigned i = 0; i < count; i++) {
        if (i < edit->position)
            origins[i] = (int)i;
        else if (i < edit->position + inserted)
            origins[i] = NEW_PARAMETER;
        else
            origins[i] = (int)(i - inserted + edit->removed);
    }
    function = function_retype(function, type, origins);
    ir_remove_attribute(function, FUNCTION_INDEX, "memory");

    for (unsigned i = 0; i < inserted; i++)
        added[i] = LLVMGetParam(function, edit->position + i);
    LLVMValueRef start = function_start(function);
    place_before(m, start);
    edit->receive(m, edit, start, added, removed);
    for (unsigned i = 0; i < edit->removed; i++)
        resolve(stand_ins[i], removed[i]);
    return function;
}

static LLVMValueRef edit_site(mutation *m, LLVMValueRef site, const struct parameter_edit *edit) {
    LLVMValueRef added[MAX_PAYLOADS], removed[MAX_PAYLOADS];
    for (unsigned i = 0; i < edit->removed; i++)
        removed[i] = LLVMGetOperand(site, site_argument_operand(site, edit->position + i));
    // musttail forwards the variadic arguments without naming them.
    const unsigned count = edit->variadic && ir_is_musttail(site) ? 0 : edit->added;
    if (count) {
        place_before(m, site);
        edit->pass(m, edit, site, removed, added);
    }
    ir_remove_attribute(site, FUNCTION_INDEX, "memory");
    g_autoptr(call_plan) plan = site_read(site);
    plan->type = edited_type(plan->type, edit);
    g_array_remove_range(plan->arguments, edit->position, edit->removed);
    for (unsigned i = 0; i < count; i++)
        call_plan_insert_argument(plan, edit->position + i, added[i]);
    if (plan->tail == LLVMTailCallKindTail)
        plan->tail = LLVMTailCallKindNone; // The new arguments may point into this frame.
    return site_replace(site, plan);
}

void group_edit_parameters(mutation *m, signature_group *members, struct parameter_edit *edit) {
    for (unsigned i = 0; i < edit->removed; i++)
        edit->removed_types[i] =
            LLVMTypeOf(LLVMGetParam(group_leader(members), edit->position + i));
    for (unsigned i = 0; i < members->functions->len; i++)
        members->functions->pdata[i] = edit_function(m, members->functions->pdata[i], edit);
    for (unsigned i = 0; i < members->sites->len; i++)
        members->sites->pdata[i] = edit_site(m, members->sites->pdata[i], edit);
}

static LLVMTypeRef with_result(LLVMTypeRef type, LLVMTypeRef result) {
    g_autoptr(GPtrArray) types = parameter_types(type);
    return LLVMFunctionType(result, (LLVMTypeRef *)types->pdata, types->len,
                            LLVMIsFunctionVarArg(type));
}

static void replace_ret(mutation *m, LLVMValueRef ret, LLVMValueRef value) {
    LLVMPositionBuilderBefore(m->builder, ret);
    if (value)
        LLVMBuildRet(m->builder, value);
    else
        LLVMBuildRetVoid(m->builder);
    ir_erase(ret);
}

static LLVMValueRef edit_returns(mutation *m, LLVMValueRef function,
                                 const struct result_edit *edit) {
    g_autofree int *origins = g_new(int, LLVMCountParams(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        origins[i] = (int)i;
    function = function_retype(function, with_result(LLVMGlobalGetValueType(function), edit->type),
                               origins);
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef ret = LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block));
        if (!ret || ir_is_musttail(LLVMGetPreviousInstruction(ret)))
            continue;
        if (ir_is_deoptimize(LLVMGetPreviousInstruction(ret))) {
            g_autoptr(call_plan) plan = call_plan_read(LLVMGetPreviousInstruction(ret));
            LLVMTypeRef type = edit->type;
            plan->callee = ir_intrinsic(m->module, DEOPTIMIZE_INTRINSIC, &type, 1);
            plan->type = LLVMGlobalGetValueType(plan->callee);
            g_ptr_array_set_size(plan->return_attributes, 0);
            LLVMValueRef call = call_replace(LLVMGetPreviousInstruction(ret), plan);
            replace_ret(m, ret, site_result(call));
            continue;
        }
        place_before(m, ret);
        replace_ret(m, ret,
                    edit->give(m, edit, LLVMGetNumOperands(ret) ? LLVMGetOperand(ret, 0) : NULL));
    }
    return function;
}

static LLVMValueRef retype_result(LLVMValueRef site, LLVMTypeRef type) {
    for (unsigned i = 0; i < site_argument_count(site); i++)
        ir_remove_attribute(site, site_attribute_index(site, i), "returned");
    g_autoptr(call_plan) plan = site_read(site);
    plan->type = with_result(plan->type, type);
    g_ptr_array_set_size(plan->return_attributes, 0);
    return site_replace(site, plan);
}

static LLVMValueRef edit_site_result(mutation *m, LLVMValueRef site,
                                     const struct result_edit *edit) {
    if (ir_is_musttail(site)) {
        site = retype_result(site, edit->type);
        replace_ret(m, LLVMGetNextInstruction(site), site_result(site));
        return site;
    }
    LLVMValueRef old = site_result(site);
    LLVMValueRef stand_in = old ? stand_in_for(m, old, after_site(site)) : NULL;
    site = retype_result(site, edit->type);
    LLVMValueRef result = site_result(site);
    place_before(m, after_site(site));
    LLVMValueRef taken = edit->take(m, edit, site, result);
    if (stand_in)
        resolve(stand_in, taken);
    return site;
}

void group_edit_result(mutation *m, signature_group *members, struct result_edit *edit) {
    edit->old_type = LLVMGetReturnType(LLVMGlobalGetValueType(group_leader(members)));
    for (unsigned i = 0; i < members->functions->len; i++)
        members->functions->pdata[i] = edit_returns(m, members->functions->pdata[i], edit);
    for (unsigned i = 0; i < members->sites->len; i++)
        members->sites->pdata[i] = edit_site_result(m, members->sites->pdata[i], edit);
}

static void pass_result_slot(mutation *m, const struct parameter_edit *edit, LLVMValueRef site,
                             G_GNUC_UNUSED const LLVMValueRef *removed, LLVMValueRef *added) {
    added[0] = ir_is_musttail(site) ? LLVMGetParam(ir_function_of(site), 0)
                                    : new_stack_slot(m, edit->context);
}

static void receive_nothing(G_GNUC_UNUSED mutation *m,
                            G_GNUC_UNUSED const struct parameter_edit *edit,
                            G_GNUC_UNUSED LLVMValueRef start,
                            G_GNUC_UNUSED const LLVMValueRef *added,
                            G_GNUC_UNUSED LLVMValueRef *removed) {
}

static LLVMValueRef store_result(mutation *m, G_GNUC_UNUSED const struct result_edit *edit,
                                 LLVMValueRef old) {
    LLVMBuildStore(m->builder, old, LLVMGetParam(current_function(m), 0));
    return NULL;
}

static LLVMValueRef load_result(mutation *m, const struct result_edit *edit, LLVMValueRef site,
                                G_GNUC_UNUSED LLVMValueRef result) {
    return LLVMBuildLoad2(m->builder, edit->old_type, site_argument(site, 0), "");
}

bool group_return_in_memory(mutation *m, signature_group *members, bool as_sret) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(group_leader(members)));
    if (is_void(type) || ir_holds_reference(type))
        return false;
    struct parameter_edit slot = {.added = 1,
                                  .types = {pointer_type(m)},
                                  .pass = pass_result_slot,
                                  .receive = receive_nothing,
                                  .context = type};
    group_edit_parameters(m, members, &slot);
    struct result_edit result = {
        .type = LLVMVoidTypeInContext(m->context), .give = store_result, .take = load_result};
    group_edit_result(m, members, &result);
    if (as_sret)
        group_add_attribute(members, 1,
                            LLVMCreateTypeAttribute(m->context, ir_attribute_kind("sret"), type));
    return true;
}
