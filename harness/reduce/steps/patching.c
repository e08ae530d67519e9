// Takes out of a case what only a runtime that patches code needs.
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"

static void collect_patched_calls(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (ir_is_statepoint(call) ? patch_bytes(call)
                                   : ir_is_patchpoint(call) && patchpoint_calls_target(call))
            ADD_SITE(work, .value = call);
    }
}

static void call_directly(G_GNUC_UNUSED edit *work, const struct site *site) {
    LLVMValueRef call = site->value;
    if (ir_is_statepoint(call)) {
        LLVMSetOperand(call, STATEPOINT_PATCH_BYTES,
                       LLVMConstNull(LLVMTypeOf(LLVMGetOperand(call, STATEPOINT_PATCH_BYTES))));
        return;
    }
    const unsigned count = patchpoint_argument_count(call);
    g_autoptr(call_plan) plan = call_plan_read(call);
    plan->type = patchpoint_callee_type(call);
    plan->callee = LLVMGetOperand(call, PATCHPOINT_TARGET);
    g_array_remove_range(plan->arguments, 0, PATCHPOINT_FIRST_ARGUMENT);
    g_array_remove_range(plan->arguments, count, plan->arguments->len - count);
    call_replace(call, plan);
}

const struct step step_patched_calls = {"turning patched calls into plain ones", 0,
                                        collect_patched_calls, .apply = call_directly};

static void collect_patchpoint_arguments(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (!ir_is_patchpoint(call) || patchpoint_calls_target(call))
            continue;
        for (unsigned index = patchpoint_argument_count(call); index--;)
            ADD_SITE(work, .value = call, .index = index);
    }
}

static void drop_arguments(G_GNUC_UNUSED edit *work, const struct site *sites, unsigned count) {
    LLVMValueRef call = sites->value;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, PATCHPOINT_ARGUMENT_COUNT));
    LLVMSetOperand(call, PATCHPOINT_ARGUMENT_COUNT,
                   LLVMConstInt(type, patchpoint_argument_count(call) - count, false));
    g_autoptr(call_plan) plan = call_plan_read(call);
    g_array_remove_range(plan->arguments, PATCHPOINT_FIRST_ARGUMENT + sites[count - 1].index,
                         count);
    call_replace(call, plan);
}

const struct step step_patchpoint_arguments = {"dropping the arguments of patch points", 0,
                                               collect_patchpoint_arguments,
                                               .apply_group = drop_arguments};
