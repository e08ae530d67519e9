// Where a constant would be folded and hide the bug, replaces a computation with the same value
// from somewhere that LLVM cannot see into.
#include "harness/reduce/edit/signatures.h"
#include "harness/reduce/steps/step.h"
#include "ir/cfg.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

// NULL where the instruction cannot be replaced.
static LLVMValueRef hidden_value(const edit *work, LLVMValueRef instruction) {
    if (!has_uses(instruction) || LLVMIsALandingPadInst(instruction))
        return NULL;
    if (has_kind(instruction, LLVMPointerTypeKind) && edit_ran(work, instruction))
        return edit_seen(work, instruction);
    return edit_seen_or_zero(work, instruction);
}

static bool is_opaque_already(LLVMValueRef instruction) {
    if (!LLVMIsALoadInst(instruction))
        return false;
    LLVMValueRef address = LLVMGetOperand(instruction, 0);
    return LLVMIsAGlobalVariable(address) && !LLVMGetNextUse(LLVMGetFirstUse(address)) &&
           LLVMGlobalGetValueType(address) == LLVMTypeOf(instruction);
}

static void collect_loads(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len && !edit_is_searched(work); i++) {
        LLVMValueRef value = hidden_value(work, all->pdata[i]);
        if (value && !is_opaque_already(all->pdata[i]) && !ir_is_relocate(all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i], .with = value);
    }
}

static void load_value(edit *work, const struct site *site) {
    LLVMTypeRef type = LLVMTypeOf(site->value);
    LLVMValueRef global = LLVMAddGlobal(work->module, type, "opaque");
    LLVMSetInitializer(global, site->with);
    LLVMPositionBuilderBefore(work->builder,
                              LLVMIsAPHINode(site->value)
                                  ? ir_insertion_point(LLVMGetInstructionParent(site->value))
                                  : site->value);
    LLVMValueRef load = LLVMBuildLoad2(work->builder, type, global, "");
    LLVMSetVolatile(load, true);
    edit_remove(work, site->value, load);
}

const struct step step_to_opaque = {"replacing computations by volatile loads", READS_TRACE,
                                    collect_loads, .apply = load_value};

static unsigned count_functions(const GPtrArray *group) {
    unsigned count = 0;
    while (count < group->len && LLVMIsAFunction(group->pdata[count]))
        count++;
    return count;
}

// The group of each function that is the only one in it.
static GHashTable *lone_functions(edit *work) {
    const GPtrArray *groups = editable_groups(work, SHARE_PARAMETERS);
    GHashTable *group_of = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        if (count_functions(group) == 1)
            g_hash_table_insert(group_of, group->pdata[0], group);
    }
    return group_of;
}

static void collect_parameters(edit *work) {
    g_autoptr(GHashTable) group_of = lone_functions(work);
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        GPtrArray *group = g_hash_table_lookup(group_of, ir_function_of(all->pdata[i]));
        LLVMValueRef value = group ? hidden_value(work, all->pdata[i]) : NULL;
        // Another call would be rebuilt under the site.
        if (value && !g_ptr_array_find(group, all->pdata[i], NULL))
            ADD_SITE(work, .value = all->pdata[i], .with = value, .detail = group);
    }
}

// A new parameter, for which every call passes the site's `with`.
static LLVMValueRef add_parameter(const struct site *site) {
    const GPtrArray *group = site->detail;
    LLVMTypeRef old = member_signature(group->pdata[0]);
    unsigned count = LLVMCountParamTypes(old);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    g_autofree int *origins = g_new(int, count + 1);
    LLVMGetParamTypes(old, types);
    for (unsigned i = 0; i < count; i++)
        origins[i] = (int)i;
    types[count] = LLVMTypeOf(site->with);
    origins[count] = NEW_PARAMETER;
    LLVMTypeRef signature =
        LLVMFunctionType(LLVMGetReturnType(old), types, count + 1, LLVMIsFunctionVarArg(old));

    for (unsigned i = 1; i < group->len; i++) {
        LLVMValueRef call = group->pdata[i];
        if (member_signature(call) != old)
            continue;
        g_autoptr(call_plan) plan = site_read(call);
        call_plan_insert_argument(plan, count, site->with);
        call_change_signature(call, plan, signature);
    }
    return LLVMGetParam(function_retype(group->pdata[0], signature, origins), count);
}

static void pass_value(edit *work, const struct site *site) {
    edit_remove(work, site->value, add_parameter(site));
}

const struct step step_to_parameter = {"replacing computations by parameters",
                                       READS_TRACE | ONE_SITE | MUST_SHRINK, collect_parameters,
                                       .apply = pass_value};

// What is left of a program's run computes with the values that it had. Searched inputs find those.
static void collect_constants(edit *work) {
    g_autoptr(GHashTable) group_of = lone_functions(work);
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len && edit_is_searched(work); i++) {
        LLVMValueRef user = all->pdata[i];
        GPtrArray *group = g_hash_table_lookup(group_of, ir_function_of(user));
        if (group && is_foldable(user) && has_zero(LLVMTypeOf(LLVMGetOperand(user, 0))))
            ADD_SITE(work, .value = user, .with = LLVMGetOperand(user, 0), .detail = group);
    }
}

static void pass_constant(G_GNUC_UNUSED edit *work, const struct site *site) {
    LLVMSetOperand(site->value, 0, add_parameter(site));
}

const struct step step_constant_to_parameter = {"replacing constants by parameters", ONE_SITE,
                                                collect_constants, .apply = pass_constant};
