// Simplifies statepoints and operand bundles.
#include "ir/statepoints.h"
#include "harness/reduce/steps/step.h"
#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/instructions.h"
#include "support/words.h"

#include <string.h>

static void collect_statepoints(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (ir_is_statepoint(all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i]);
    }
}

static LLVMValueRef build_wrapped_call(edit *work, LLVMValueRef statepoint) {
    g_autoptr(call_plan) plan = site_read(statepoint);
    g_array_set_size(plan->bundles, 0);
    LLVMPositionBuilderBefore(work->builder, statepoint);
    return call_plan_build(plan, work->builder);
}

static void unwrap(edit *work, const struct site *site) {
    LLVMValueRef statepoint = site->value, call = build_wrapped_call(work, statepoint);
    g_autoptr(GPtrArray) live = ir_bundle(statepoint, "gc-live");
    g_autoptr(GPtrArray) projections = statepoint_projections(statepoint);
    for (unsigned i = 0; i < projections->len; i++) {
        LLVMValueRef projection = projections->pdata[i];
        if (ir_is_gc_result(projection))
            ir_copy_attributes(projection, LLVMAttributeReturnIndex, call,
                               LLVMAttributeReturnIndex);
        LLVMReplaceAllUsesWith(projection, ir_is_gc_result(projection)
                                               ? call
                                               : live->pdata[relocate_derived_index(projection)]);
        ir_erase(projection);
    }
    ir_erase(statepoint);
}

const struct step step_unwrap_statepoints = {"turning statepoints into calls", 0,
                                             collect_statepoints, .apply = unwrap};

// `index` is the bundle and `length` the operand in it. Both count down within a call.
static void collect_operands(edit *work, bool whole_bundles) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (!ir_is_call(call) || !LLVMGetNumOperandBundles(call))
            continue;
        g_autoptr(call_plan) plan = call_plan_read(call);
        for (unsigned index = plan->bundles->len; index--;) {
            const struct call_bundle *bundle =
                &g_array_index(plan->bundles, struct call_bundle, index);
            // The verifier takes the number of operands of some other bundles for granted.
            if (!whole_bundles && !word_is_among(bundle->tag, "deopt gc-live gc-transition"))
                continue;
            for (unsigned at = whole_bundles ? 1 : bundle->operands->len; at--;)
                ADD_SITE(work, .value = call, .index = index, .length = at);
        }
    }
}

static void set_index(LLVMValueRef relocate, unsigned operand, unsigned index, unsigned dropped) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(relocate, operand));
    LLVMSetOperand(relocate, operand, LLVMConstInt(type, index - (index > dropped), false));
}

// Relocates of the entry fall back to the value that it held, and the rest are renumbered.
static void forget_live_value(LLVMValueRef statepoint, unsigned dropped, LLVMValueRef value) {
    g_autoptr(GPtrArray) projections = statepoint_projections(statepoint);
    for (unsigned i = 0; i < projections->len; i++) {
        LLVMValueRef relocate = projections->pdata[i];
        if (!ir_is_relocate(relocate))
            continue;
        unsigned base = relocate_base_index(relocate), derived = relocate_derived_index(relocate);
        if (derived == dropped) {
            LLVMReplaceAllUsesWith(relocate, value);
            ir_erase(relocate);
        } else {
            set_index(relocate, 1, base == dropped ? derived : base, dropped);
            set_index(relocate, 2, derived, dropped);
        }
    }
}

static void drop_operand(LLVMValueRef call, struct call_bundle *bundle, unsigned at) {
    if (ir_is_statepoint(call) && strcmp(bundle->tag, "gc-live") == 0)
        forget_live_value(call, at, bundle->operands->pdata[at]);
    g_ptr_array_remove_index(bundle->operands, at);
}

static void drop_operands(G_GNUC_UNUSED edit *work, const struct site *sites, unsigned count) {
    g_autoptr(call_plan) plan = call_plan_read(sites->value);
    for (unsigned i = 0; i < count; i++)
        drop_operand(sites->value,
                     &g_array_index(plan->bundles, struct call_bundle, sites[i].index),
                     sites[i].length);
    call_replace(sites->value, plan);
}

static void drop_bundles(G_GNUC_UNUSED edit *work, const struct site *sites, unsigned count) {
    g_autoptr(call_plan) plan = call_plan_read(sites->value);
    for (unsigned i = 0; i < count; i++) {
        struct call_bundle *bundle =
            &g_array_index(plan->bundles, struct call_bundle, sites[i].index);
        while (bundle->operands->len)
            drop_operand(sites->value, bundle, bundle->operands->len - 1);
        g_array_remove_index(plan->bundles, sites[i].index);
    }
    call_replace(sites->value, plan);
}

static void collect_bundles(edit *work) {
    collect_operands(work, true);
}

static void collect_bundle_operands(edit *work) {
    collect_operands(work, false);
}

const struct step step_bundles = {"dropping operand bundles", 0, collect_bundles,
                                  .apply_group = drop_bundles};
const struct step step_bundle_operands = {"dropping live and deopt values", 0,
                                          collect_bundle_operands, .apply_group = drop_operands};
