// Gives a function the personality of another language, where that can read its pads. LLVM treats
// each in its own way, and does not inline across them.
#include "mutators/toolkit/eh/exceptions.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsAInvokeInst(site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef function = ir_function_of(site);
    bool has_clauses = false, has_types = false;
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef pad = LLVMIsALandingPadInst(ir_first_non_phi(block));
        if (pad && LLVMGetNumClauses(pad)) {
            has_clauses = true;
            has_types |= !LLVMIsNull(LLVMGetClause(pad, 0));
        }
    }
    static const char *const names[] = {CXX_PERSONALITY, RUST_PERSONALITY, C_PERSONALITY};
    const char *name = names[rng_below(m->rng, has_types ? 1 : has_clauses ? 2 : 3)];
    if (has_personality(function, name))
        return false;
    LLVMSetPersonalityFn(function, personality_named(m, name));
    return true;
}

const struct mutator change_personality_mutator = {applies, rewrite};
