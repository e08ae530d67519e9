// Gives a function the personality of another language, where that can read its pads. LLVM treats
// each in its own way, and does not inline across them.
#include "mutators/toolkit/eh/exceptions.h"

// Each can read no more than the one before.
static const char *const names[] = {CXX_PERSONALITY, RUST_PERSONALITY, C_PERSONALITY};

// How many of the personalities can read the function's pads.
static unsigned count_suitable(LLVMValueRef function) {
    unsigned count = G_N_ELEMENTS(names);
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef pad = LLVMIsALandingPadInst(ir_first_non_phi(block));
        if (pad && LLVMGetNumClauses(pad))
            count = MIN(count, LLVMIsNull(LLVMGetClause(pad, 0)) ? 2 : 1);
    }
    return count;
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsAInvokeInst(site) && count_suitable(ir_function_of(site)) > 1;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef function = ir_function_of(site);
    const unsigned count = count_suitable(function);
    unsigned choice = rng_below(m->rng, count);
    if (has_personality(function, names[choice]))
        choice = (choice + 1) % count;
    LLVMSetPersonalityFn(function, personality_named(m, names[choice]));
    return true;
}

const struct mutator change_personality_mutator = {applies, rewrite};
