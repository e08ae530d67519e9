// Varies what a statepoint says without changing what it does: its id, a GC transition, and
// "gc-live" operands that need no relocation or are there already.
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/bases.h"
#include "mutators/toolkit/gc/safepoints.h"
#include "oracles/native/patch_sites.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return ir_is_statepoint(site);
}

static void mark_transition(mutation *m, LLVMValueRef statepoint) {
    LLVMSetOperand(statepoint, STATEPOINT_FLAGS, int_constant(int_type(m, 32), 1));
    g_autoptr(call_plan) plan = call_plan_read(statepoint);
    GPtrArray *operands = call_plan_bundle(plan, "gc-transition");
    for (unsigned count = rng_below(m->rng, 3); count > 0; count--)
        g_ptr_array_add(operands, payload_value(m, rng_percent(m->rng, 50) ? int_type(m, 64)
                                                                           : pointer_type(m)));
    call_replace(statepoint, plan);
}

// Returns the new statepoint, and the operand's position in *index.
static LLVMValueRef list_as_live(LLVMValueRef statepoint, LLVMValueRef value, unsigned *index) {
    g_autoptr(call_plan) plan = call_plan_read(statepoint);
    GPtrArray *live = call_plan_bundle(plan, "gc-live");
    *index = live->len;
    g_ptr_array_add(live, value);
    return call_replace(statepoint, plan);
}

static void relocate_constant_at(mutation *m, LLVMValueRef position, LLVMValueRef token,
                                 LLVMValueRef constant, unsigned index) {
    LLVMValueRef relocated = build_relocate(position, token, reference_type(m), index, index);
    place_before(m, position);
    if (LLVMIsNull(constant))
        observe(m, LLVMBuildIsNull(m->builder, relocated, ""));
}

static void list_constant(mutation *m, LLVMValueRef statepoint) {
    LLVMTypeRef type = reference_type(m);
    LLVMValueRef constants[] = {LLVMConstNull(type), LLVMConstNull(type), LLVMGetUndef(type),
                                LLVMGetPoison(type)};
    LLVMValueRef constant = RNG_PICK(m->rng, constants);
    unsigned index;
    statepoint = list_as_live(statepoint, constant, &index);
    relocate_constant_at(m, after_site(statepoint), statepoint, constant, index);
    LLVMValueRef in_pad = own_pad_start(statepoint);
    if (in_pad && wants_token_pads(ir_function_of(statepoint)))
        relocate_constant_at(m, in_pad, ir_first_non_phi(LLVMGetUnwindDest(statepoint)), constant,
                             index);
}

static void list_stack_slot(mutation *m, LLVMValueRef statepoint) {
    LLVMValueRef slot = new_stack_slot(m, int_type(m, 64));
    LLVMBuildStore(m->builder, LLVMConstNull(int_type(m, 64)), slot);
    unsigned index;
    list_as_live(statepoint, slot, &index);
}

// Lists a relocated pointer a second time, and lets its relocate name the copy.
static bool list_again(mutation *m, LLVMValueRef statepoint) {
    g_autoptr(GPtrArray) projections = statepoint_projections(statepoint);
    if (projections->len == 0)
        return false;
    LLVMValueRef relocate = projections->pdata[rng_below(m->rng, projections->len)];
    if (!ir_is_relocate(relocate))
        return false;
    unsigned index;
    list_as_live(statepoint, relocated_value(relocate), &index);
    LLVMSetOperand(relocate, 2, int_constant(int_type(m, 32), index));
    return true;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMSetOperand(site, STATEPOINT_ID, random_constant(m, int_type(m, 64)));
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 25)
        mark_transition(m, site);
    else if (draw < 40)
        list_stack_slot(m, site);
    else if (draw < 70 || !list_again(m, site))
        list_constant(m, site);
    prepare_patch_sites(m->module);
    return fix_up_calls(m);
}

const struct mutator vary_statepoint_mutator = {applies, rewrite};
