// Changes lanes of a shuffle's mask.
#include "mutators/lane/edit.h"

bool lane_change_shuffle(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    if (ir_opcode(site) != LLVMShuffleVector || !is_number(LLVMTypeOf(site)))
        return false;
    LLVMValueRef first = LLVMGetOperand(site, 0), second = LLVMGetOperand(site, 1);
    const unsigned count = LLVMGetNumMaskElements(site), changed = rng_below(m->rng, count);
    const unsigned sources = ir_lane_count(LLVMTypeOf(first)) * (LLVMIsUndef(second) ? 1 : 2);
    const bool many = rng_percent(m->rng, 25);
    int mask[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        mask[i] = LLVMGetMaskValue(site, i);
        if (i == changed || (many && rng_percent(m->rng, 50)))
            mask[i] = rng_percent(m->rng, 30) ? -1 : (int)rng_below(m->rng, sources);
    }
    LLVMPositionBuilderBefore(m->builder, site);
    LLVMReplaceAllUsesWith(site, build_shuffle(m, first, second, mask, count));
    return true;
}
