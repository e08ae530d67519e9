// Records values with a stack map or a patch point, and keeps others alive across it.
#include "ir/managed/patchpoints.h"
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/guards.h"
#include "oracles/native/patch_sites.h"

enum { MOST_ARGUMENTS = 9 };

static LLVMTypeRef register_type(mutation *m) {
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 25)
        return (roll < 8 ? LLVMFloatTypeInContext : LLVMDoubleTypeInContext)(m->context);
    return int_type(m, roll < 70 ? 64 : 8U << rng_below(m->rng, 3));
}

static LLVMTypeRef result_type(mutation *m) {
    return rng_percent(m->rng, 35) ? LLVMVoidTypeInContext(m->context) : register_type(m);
}

static void prepend(call_plan *plan, LLVMValueRef value) {
    call_plan_insert_argument(plan, 0, value);
}

// Makes a stack map or a patch point of a plan that has the operands before the live values.
static void finish_plan(mutation *m, call_plan *plan, LLVMValueRef intrinsic,
                        unsigned least_bytes) {
    plan->callee = intrinsic;
    plan->type = LLVMGlobalGetValueType(intrinsic);
    prepend(plan, int_constant(int_type(m, 32), least_bytes + rng_below(m->rng, 12)));
    prepend(plan, random_constant(m, int_type(m, 64)));
    for (unsigned left = random_payload_count(m); left > 0; left--)
        call_plan_insert_argument(plan, plan->arguments->len, recordable_value(m));
}

static void make_patchpoint(mutation *m, call_plan *plan, LLVMTypeRef result) {
    LLVMValueRef target = plan->callee;
    prepend(plan, int_constant(int_type(m, 32), plan->arguments->len));
    prepend(plan, target);
    finish_plan(m, plan,
                is_void(result) ? ir_intrinsic(m->module, PATCHPOINT_INTRINSIC ".void", NULL, 0)
                                : ir_intrinsic(m->module, PATCHPOINT_INTRINSIC, &result, 1),
                LLVMIsNull(target) ? 1 : PATCHPOINT_CALL_BYTES);
}

static void add_stack_map(mutation *m) {
    g_autoptr(call_plan) plan = call_plan_new(NULL, NULL);
    finish_plan(m, plan, ir_intrinsic(m->module, STACK_MAP_INTRINSIC, NULL, 0), 1);
    call_plan_build(plan, m->builder);
}

static void add_inline_cache(mutation *m) {
    g_autoptr(call_plan) plan = call_plan_new(NULL, LLVMConstNull(pointer_type(m)));
    plan->convention = rng_percent(m->rng, 70) ? LLVMAnyRegCallConv : LLVMCCallConv;
    for (unsigned left = rng_below(m->rng, MOST_ARGUMENTS); left > 0; left--)
        prepend(plan, payload_value(m, register_type(m)));
    LLVMTypeRef result = result_type(m);
    make_patchpoint(m, plan, result);
    LLVMValueRef patchpoint = call_plan_build(plan, m->builder);
    if (!is_void(result))
        observe(m, patchpoint);
}

// Any call or invoke of a few numbers and pointers, in which nothing collects.
static bool can_be_patchpoint(mutation *m, LLVMValueRef site) {
    if (!is_open_site(site) || site_target(site) != ir_callee(site) ||
        LLVMGetNumOperandBundles(site) || LLVMIsFunctionVarArg(site_type(site)) ||
        !facts_of(m, site) || facts_of(m, site)->ever_collected)
        return false;
    bool fits = is_void(LLVMTypeOf(site)) || fits_a_register(LLVMTypeOf(site));
    for (unsigned i = 0; i < site_argument_count(site); i++) {
        g_autoptr(GPtrArray) attributes = ir_attributes(site, i + 1);
        fits &= !attributes->len && fits_a_register(LLVMTypeOf(site_argument(site, i)));
    }
    return fits;
}

static LLVMValueRef add_plain_call(mutation *m, LLVMValueRef position) {
    LLVMTypeRef types[MOST_ARGUMENTS];
    const unsigned count = rng_below(m->rng, MOST_ARGUMENTS + 1);
    for (unsigned i = 0; i < count; i++)
        types[i] = register_type(m);
    LLVMTypeRef type = LLVMFunctionType(result_type(m), types, count, false);
    return add_call_of(m, position, type,
                       rng_percent(m->rng, 30) ? random_convention(m, type) : LLVMCCallConv);
}

static void call_through_patchpoint(mutation *m, LLVMValueRef call) {
    place_before(m, call);
    g_autoptr(call_plan) plan = call_plan_read(call);
    g_ptr_array_set_size(plan->function_attributes, 0);
    plan->tail = LLVMTailCallKindNone;
    make_patchpoint(m, plan, LLVMTypeOf(call));
    call_replace(call, plan);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (can_be_patchpoint(m, site) && rng_percent(m->rng, 70)) {
        call_through_patchpoint(m, site);
    } else {
        LLVMValueRef kept[MAX_PAYLOADS];
        const unsigned count = random_payload_count(m) - 1, roll = rng_below(m->rng, 100);
        for (unsigned i = 0; i < count; i++)
            kept[i] = unique_payload(m, register_type(m));
        if (roll < 35)
            add_stack_map(m);
        else if (roll < 75)
            add_inline_cache(m);
        else
            call_through_patchpoint(m, add_plain_call(m, site));
        place_before(m, site);
        if (count)
            observe_payloads(m, kept, count);
    }
    prepare_patch_sites(m->module);
    return fix_up_calls(m);
}

const struct mutator add_stack_map_mutator = {NULL, rewrite};
