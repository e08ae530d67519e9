// Puts before an instruction something that code must not be moved across: a call that may write,
// throw or never return, or a store.
#include "mutators/lane/edit.h"

static bool is_plain_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && is_ordinary_type(type);
}

bool build_effect_call(lane_edit *edit, LLVMValueRef pointer) {
    struct rng *rng = edit->m.rng;
    LLVMValueRef call =
        build_stub_call(edit, "effect", LLVMVoidTypeInContext(edit->m.context), pointer);
    if (!call || rng_percent(rng, 35))
        return call;
    // With only one reason to stay in place, only one check stands in the way.
    const unsigned hazard = rng_below(rng, 3);
    if (hazard != 0)
        ir_add_attribute(call, FUNCTION_INDEX, "nounwind", 0);
    if (hazard != 1)
        ir_add_attribute(call, FUNCTION_INDEX, "willreturn", 0);
    if (hazard != 2)
        ir_add_attribute(call, FUNCTION_INDEX, "memory", 0);
    else if (pointer && rng_percent(rng, 70))
        ir_add_attribute(call, FUNCTION_INDEX, "memory", WRITES_ARGUMENTS);
    return true;
}

// Mostly of the type and at the address of another access.
static void add_store(lane_edit *edit, LLVMValueRef pointer) {
    mutation *m = &edit->m;
    LLVMTypeRef type = int_type(m, 8);
    unsigned seen = 0;
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
        if (load && is_ordinary_type(LLVMTypeOf(load)) && rng_below(m->rng, ++seen) == 0)
            type = LLVMTypeOf(load);
    }
    LLVMValueRef value = rng_percent(m->rng, 40) ? pick_live_of(m, type) : NULL;
    LLVMSetAlignment(LLVMBuildStore(m->builder, value ? value : random_constant(m, type), pointer),
                     1);
}

bool lane_add_effect(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    if (!(rng_percent(m->rng, 50) ? edit_before(edit, site) : edit_after(edit, site)))
        return false;
    LLVMValueRef pointer = pick_live(m, is_plain_pointer);
    if (!pointer || rng_percent(m->rng, 50))
        return build_effect_call(edit, rng_percent(m->rng, 40) ? pointer : NULL);
    add_store(edit, rng_percent(m->rng, 25) ? unknown_value(edit, pointer_type(m)) : pointer);
    return true;
}
