// Puts a setjmp before a call, and has the callee or a function below it jump back now and then.
#include "mutators/toolkit/eh/jumps.h"

static bool applies(mutation *m, LLVMValueRef site) {
    return can_jump_at(site) && swarm_allows(m, "setjmp", 30);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const bool is_builtin = swarm_allows(m, "llvm.eh.sjlj.setjmp", 10);
    LLVMValueRef buffer = open_jump(m, site, is_builtin);
    if (!buffer)
        return false;
    build_longjmp(m, buffer, is_builtin);
    return stress_frame_at(m, site);
}

const struct mutator add_setjmp_mutator = {applies, rewrite};
