// Gives a call of an x86 intrinsic another immediate, or another intrinsic of the same type.
#include "mutators/lane/edit.h"
#include "oracles/x86/intrinsics.h"

static const struct x86_intrinsic *relative_of(mutation *m, const struct x86_intrinsic *old) {
    LLVMTypeRef type = x86_function_type(m->context, old);
    unsigned total;
    const struct x86_intrinsic *all = x86_intrinsics(&total), *picked = old;
    for (unsigned i = 0, seen = 0; i < total; i++) {
        if (all[i].bits == old->bits && g_str_equal(all[i].roles, old->roles) &&
            x86_function_type(m->context, &all[i]) == type && rng_below(m->rng, ++seen) == 0)
            picked = &all[i];
    }
    return picked;
}

bool lane_change_x86_call(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    const struct x86_intrinsic *old = x86_intrinsic_of(ir_callee(site));
    if (!old)
        return false;
    const bool has_constant = strpbrk(old->roles, "irs");
    const struct x86_intrinsic *intrinsic =
        has_constant && rng_percent(m->rng, 70) ? old : relative_of(m, old);
    bool changed = intrinsic != old;
    LLVMSetOperand(site, LLVMGetNumOperands(site) - 1, x86_declare(m->module, intrinsic));
    for (unsigned i = 0; intrinsic->roles[i]; i++) {
        const int constant = x86_constant(intrinsic, i, rng_next(m->rng));
        if (constant < 0)
            continue;
        LLVMValueRef was = LLVMGetOperand(site, i);
        LLVMSetOperand(site, i, int_constant(LLVMTypeOf(was), constant));
        changed |= LLVMGetOperand(site, i) != was;
    }
    return changed;
}
