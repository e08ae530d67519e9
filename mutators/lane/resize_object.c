// Gives a stack object another size or alignment.
#include "mutators/lane/edit.h"

bool lane_resize_object(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    if (!LLVMIsAAllocaInst(site) || ir_is_error_slot(site) || !is_ordinary_type(LLVMTypeOf(site)))
        return false;
    const uint64_t size =
        ir_fixed_size(LLVMGetModuleDataLayout(m->module), LLVMGetAllocatedType(site));
    if (!size || rng_percent(m->rng, 30)) {
        LLVMSetAlignment(site, 1U << rng_below(m->rng, 7));
        return true;
    }
    const uint64_t sizes[] = {size + 1, size + 8, size * 2, size * 16, (size + 1) / 2};
    LLVMPositionBuilderBefore(m->builder, site);
    LLVMValueRef resized =
        LLVMBuildArrayAlloca(m->builder, LLVMArrayType2(int_type(m, 8), RNG_PICK(m->rng, sizes)),
                             LLVMGetOperand(site, 0), "");
    LLVMSetAlignment(resized, LLVMGetAlignment(site));
    LLVMReplaceAllUsesWith(site, resized);
    return true;
}
