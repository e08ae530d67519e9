// Drops results, parameters and variadic arguments. A site's `detail` is one of editable_groups.
#include "harness/reduce/edit/signatures.h"
#include "harness/reduce/edit/print.h"
#include "harness/reduce/steps/step.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

static GPtrArray *parameter_types(LLVMTypeRef signature) {
    GPtrArray *types = g_ptr_array_new();
    g_ptr_array_set_size(types, (int)LLVMCountParamTypes(signature));
    LLVMGetParamTypes(signature, (LLVMTypeRef *)types->pdata);
    return types;
}

// Gives a member a new signature that lacks `dropped` parameters from `first` on. Parameters past
// the old ones are new to a function; a call already passes them.
static void change_member(LLVMValueRef member, LLVMTypeRef signature, unsigned first,
                          unsigned dropped) {
    if (!LLVMIsAFunction(member)) {
        g_autoptr(call_plan) plan = site_read(member);
        g_array_remove_range(plan->arguments, first, dropped);
        call_change_signature(member, plan, signature);
        return;
    }
    unsigned count = LLVMCountParamTypes(signature);
    g_autofree int *origins = g_new(int, count + 1);
    for (unsigned i = 0; i < count; i++) {
        unsigned origin = i < first ? i : i + dropped;
        origins[i] = origin < LLVMCountParams(member) ? (int)origin : NEW_PARAMETER;
    }
    LLVMValueRef function = function_retype(member, signature, origins);
    // With another signature it is no longer the library's function. tidy.c names it.
    if (LLVMIsDeclaration(function))
        LLVMSetValueName2(function, "f", 1);
}

static void collect_parameters(edit *work) {
    const GPtrArray *groups = editable_groups(work, SHARE_PARAMETERS);
    for (unsigned i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        for (unsigned index = LLVMCountParamTypes(member_signature(group->pdata[0])); index--;)
            ADD_SITE(work, .value = group->pdata[0], .index = index, .detail = group);
    }
}

static void fix_parameter(edit *work, const struct site *site) {
    const GPtrArray *group = site->detail;
    for (unsigned i = 0; i < group->len && LLVMIsAFunction(group->pdata[i]); i++) {
        if (site->index >= LLVMCountParams(group->pdata[i]))
            continue;
        LLVMValueRef parameter = LLVMGetParam(group->pdata[i], site->index);
        if (has_zero(LLVMTypeOf(parameter)))
            LLVMReplaceAllUsesWith(parameter, edit_seen_or_zero(work, parameter));
    }
}

static void drop_parameters(G_GNUC_UNUSED edit *work, const struct site *sites, unsigned count) {
    const GPtrArray *group = sites->detail;
    unsigned first = sites[count - 1].index;
    for (unsigned i = 0; i < group->len; i++) {
        LLVMTypeRef old = member_signature(group->pdata[i]);
        g_autoptr(GPtrArray) types = parameter_types(old);
        if (first + count > types->len)
            continue;
        g_ptr_array_remove_range(types, first, count);
        change_member(group->pdata[i],
                      LLVMFunctionType(LLVMGetReturnType(old), (LLVMTypeRef *)types->pdata,
                                       types->len, LLVMIsFunctionVarArg(old)),
                      first, count);
    }
}

const struct step step_parameters = {"dropping parameters", READS_TRACE, collect_parameters,
                                     .apply = fix_parameter, .apply_group = drop_parameters};

static void collect_results(edit *work) {
    const GPtrArray *groups = editable_groups(work, SHARE_EVERYTHING);
    for (unsigned i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        if (has_zero(LLVMGetReturnType(member_signature(group->pdata[0]))))
            ADD_SITE(work, .value = group->pdata[0], .detail = group);
    }
}

static void fix_results(edit *work, const struct site *site) {
    const GPtrArray *group = site->detail;
    for (unsigned i = 0; i < group->len; i++) {
        LLVMValueRef call = group->pdata[i];
        if (ir_is_statepoint(call)) {
            g_autoptr(GPtrArray) projections = statepoint_projections(call);
            for (unsigned at = 0; at < projections->len; at++) {
                LLVMValueRef result = projections->pdata[at];
                if (ir_is_gc_result(result)) // It goes when its statepoint is replaced.
                    LLVMReplaceAllUsesWith(result, edit_seen_or_zero(work, result));
            }
        } else if (ir_is_call(call) && has_zero(LLVMTypeOf(call))) {
            LLVMReplaceAllUsesWith(call, edit_seen_or_zero(work, call));
        }
    }
}

static void return_nothing(edit *work, LLVMValueRef function) {
    drop_result_attributes(function);
    FOR_EACH_BLOCK(block, function) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            ir_erase(LLVMGetBasicBlockTerminator(block));
            LLVMPositionBuilderAtEnd(work->builder, block);
            LLVMBuildRetVoid(work->builder);
        }
    }
}

static void drop_result(edit *work, const struct site *sites, G_GNUC_UNUSED unsigned count) {
    const GPtrArray *group = sites->detail;
    for (unsigned i = 0; i < group->len; i++) {
        LLVMTypeRef old = member_signature(group->pdata[i]);
        g_autoptr(GPtrArray) types = parameter_types(old);
        if (LLVMIsAFunction(group->pdata[i]))
            return_nothing(work, group->pdata[i]);
        change_member(group->pdata[i],
                      LLVMFunctionType(LLVMVoidTypeInContext(work->context),
                                       (LLVMTypeRef *)types->pdata, types->len,
                                       LLVMIsFunctionVarArg(old)),
                      0, 0);
    }
}

const struct step step_results = {"dropping results", READS_TRACE, collect_results,
                                  .apply = fix_results, .apply_group = drop_result};

static void collect_extra_arguments(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (!ir_is_call(call) || (is_output(call) && work->must_run))
            continue;
        for (unsigned index = site_argument_count(call);
             index-- > LLVMCountParamTypes(member_signature(call));)
            ADD_SITE(work, .value = call, .index = index);
    }
}

static void drop_extra_arguments(G_GNUC_UNUSED edit *work, const struct site *sites,
                                 unsigned count) {
    change_member(sites->value, member_signature(sites->value), sites[count - 1].index, count);
}

const struct step step_extra_arguments = {"dropping variadic arguments", 0, collect_extra_arguments,
                                          .apply_group = drop_extra_arguments};

// A va_arg can go only together with the argument that it reads: the `index`th extra one.
static void collect_va_args(edit *work) {
    const GPtrArray *groups = editable_groups(work, SHARE_PARAMETERS);
    for (unsigned i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        LLVMValueRef function = group->pdata[0];
        if (!LLVMIsAFunction(function) || !LLVMIsFunctionVarArg(member_signature(function)))
            continue;
        unsigned index = LLVMCountParams(function);
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(it, block) {
                if (LLVMIsAVAArgInst(it))
                    ADD_SITE(work, .value = it, .index = index++, .detail = group);
            }
        }
    }
}

static void drop_va_arg(edit *work, const struct site *site) {
    const GPtrArray *group = site->detail;
    edit_remove(work, site->value, edit_seen(work, site->value));
    for (unsigned i = 0; i < group->len; i++) {
        LLVMValueRef call = group->pdata[i];
        if (ir_is_call(call) && site->index < site_argument_count(call))
            change_member(call, member_signature(call), site->index, 1);
    }
}

const struct step step_va_arg_with_argument = {
    "dropping variadic arguments", READS_TRACE | ONE_SITE, collect_va_args, .apply = drop_va_arg};

static void collect_variadics(edit *work) {
    const GPtrArray *groups = editable_groups(work, SHARE_PARAMETERS);
    for (unsigned i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        if (LLVMIsFunctionVarArg(member_signature(group->pdata[0])))
            ADD_SITE(work, .value = group->pdata[0], .detail = group);
    }
}

static bool passes_exactly(LLVMValueRef call, const GPtrArray *types) {
    bool same = site_argument_count(call) == types->len;
    for (unsigned i = 0; same && i < types->len; i++)
        same = LLVMTypeOf(site_argument(call, i)) == types->pdata[i];
    return same;
}

// What one call passes becomes the parameters, if all the others pass the same.
static void make_fixed(edit *work, const struct site *site) {
    const GPtrArray *group = site->detail;
    LLVMValueRef last = group->pdata[group->len - 1];
    g_autoptr(GPtrArray) types = parameter_types(member_signature(last));
    while (ir_is_call(last) && types->len < site_argument_count(last))
        g_ptr_array_add(types, LLVMTypeOf(site_argument(last, types->len)));
    for (unsigned i = 0; i < group->len && !work->abandoned; i++) {
        LLVMValueRef member = group->pdata[i];
        work->abandoned = ir_is_call(member) && !passes_exactly(member, types);
        if (!work->abandoned)
            change_member(member,
                          LLVMFunctionType(LLVMGetReturnType(member_signature(member)),
                                           (LLVMTypeRef *)types->pdata, types->len, false),
                          0, 0);
    }
}

const struct step step_fixed_signatures = {"making signatures fixed", READS_TRACE,
                                           collect_variadics, .apply = make_fixed};
