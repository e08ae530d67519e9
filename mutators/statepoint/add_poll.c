// Defines the function that place-safepoints inserts at the entries and in the loops of `gc`
// functions. It collects always, or at every few polls.
#include "ir/managed/polls.h"
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/gc_objects.h"

static bool applies(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    return module_uses_gc(m->module) && !LLVMGetNamedFunction(m->module, POLL_FUNCTION) &&
           !module_has_statepoints(m->module);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    LLVMTypeRef word = int_type(m, 32);
    new_function(m, POLL_FUNCTION,
                 LLVMFunctionType(LLVMVoidTypeInContext(m->context), NULL, 0, false));
    if (rng_percent(m->rng, 70)) {
        LLVMValueRef polls = new_global(m, "polls", LLVMConstNull(word));
        LLVMValueRef count = LLVMBuildLoad2(m->builder, word, polls, "");
        LLVMBuildStore(m->builder, LLVMBuildAdd(m->builder, count, int_constant(word, 1), ""),
                       polls);
        LLVMValueRef mask = int_constant(word, (2 << rng_below(m->rng, 3)) - 1);
        LLVMBasicBlockRef done = new_block(m), due = new_block(m);
        LLVMBuildCondBr(m->builder,
                        LLVMBuildIsNull(m->builder, LLVMBuildAnd(m->builder, count, mask, ""), ""),
                        due, done);
        LLVMPositionBuilderAtEnd(m->builder, due);
        build_collection(m);
        LLVMBuildBr(m->builder, done);
        LLVMPositionBuilderAtEnd(m->builder, done);
    } else {
        build_collection(m);
    }
    LLVMBuildRetVoid(m->builder);
    return true;
}

const struct mutator add_poll_mutator = {applies, rewrite};
