// Redraws a shuffle's mask, or one lane of it. A lane that becomes poison stays if nothing reads
// it.
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return ir_opcode(site) == LLVMShuffleVector && is_number(LLVMTypeOf(site)) &&
           is_number(LLVMTypeOf(LLVMGetOperand(site, 0)));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef first = LLVMGetOperand(site, 0), second = LLVMGetOperand(site, 1);
    unsigned lanes = ir_lane_count(LLVMTypeOf(site)), source = ir_lane_count(LLVMTypeOf(first));
    if (LLVMIsUndef(second))
        second = rng_percent(m->rng, 60) ? first : any_value(m, LLVMTypeOf(first));
    int mask[MAX_LANES];
    random_mask(m, mask, lanes, source);
    unsigned only = rng_percent(m->rng, 50) ? rng_below(m->rng, lanes) : lanes;
    for (unsigned i = 0; i < lanes && only < lanes; i++) {
        if (i != only)
            mask[i] = LLVMGetMaskValue(site, i);
        else if (rng_percent(m->rng, 30))
            mask[i] = -1;
    }
    LLVMReplaceAllUsesWith(site, build_shuffle(m, first, second, mask, lanes));
    return true;
}

const struct mutator change_shuffle_mutator = {applies, rewrite};
