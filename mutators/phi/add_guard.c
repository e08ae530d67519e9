// Puts the rest of a function under a tree of conditions: by an assumption, by a branch to
// `unreachable`, or by an early return.
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/toolkit.h"

static void leave_unless(mutation *m, LLVMValueRef site, LLVMValueRef condition, bool returns) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(ir_function_of(site)));
    LLVMBasicBlockRef rest = open_gap(m, site), away = new_block(m);
    unsigned mark = m->live->len;
    if (rng_percent(m->rng, 25))
        LLVMBuildCondBr(m->builder, LLVMBuildNot(m->builder, condition, ""), away, rest);
    else
        LLVMBuildCondBr(m->builder, condition, rest, away);
    LLVMPositionBuilderAtEnd(m->builder, away);
    if (returns && is_plain_data(type))
        LLVMBuildRet(m->builder, any_value(m, type));
    else
        LLVMBuildUnreachable(m->builder);
    withdraw_since(m, mark);
    LLVMPositionBuilderBefore(m->builder, site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const unsigned depths[] = {0, 0, 1, 1, 2, 3, 4};
    unsigned depth = rng_percent(m->rng, 3) ? rng_between(m->rng, 7, 12) : RNG_PICK(m->rng, depths);
    unsigned roll = rng_below(m->rng, 100);
    LLVMValueRef condition = roll < 70 ? build_truth(m, depth) : build_condition_tree(m, depth % 3);
    if (!condition)
        return false;
    if (roll < 35)
        ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.assume", NULL, 0), &condition, 1);
    else
        leave_unless(m, site, condition, roll >= 42);
    for (unsigned count = rng_between(m->rng, 1, 2); count > 0; count--)
        consume(m, build_consequence(m));
    return true;
}

const struct mutator add_guard_mutator = {NULL, rewrite};
