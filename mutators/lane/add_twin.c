// Computes a value twice, with other promises, for passes that merge the two.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/tidy.h"

bool lane_add_twin(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    if (!is_ordinary_type(LLVMTypeOf(site)) || !can_insert_before(site) ||
        LLVMIsAAllocaInst(site) || !(is_pure(site) || LLVMIsALoadInst(site)))
        return false;
    LLVMValueRef twin = LLVMInstructionClone(site);
    LLVMPositionBuilderBefore(m->builder, site);
    LLVMInsertIntoBuilder(m->builder, twin);
    LLVMValueRef changed = rng_percent(m->rng, 70) ? twin : site;
    if (!draw_flags(edit, changed))
        lane_change_metadata(edit, changed);
    LLVMUseRef use = LLVMGetFirstUse(site);
    if (!use || !LLVMGetNextUse(use) || rng_percent(m->rng, 30)) {
        build_stub_call(edit, "use", LLVMVoidTypeInContext(m->context), twin);
        return true;
    }
    LLVMValueRef user = LLVMGetUser(use);
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == site)
            LLVMSetOperand(user, i, twin);
    return true;
}
