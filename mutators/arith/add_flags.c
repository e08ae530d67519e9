// Sets flags that held throughout the run, and some that did not on values that only selects use.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static bool only_feeds_select_arms(LLVMValueRef value) {
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_opcode(user) != LLVMSelect || LLVMGetOperand(user, 0) == value)
            return false;
    }
    return true;
}

static bool was_never_nan(const mutation *m, LLVMValueRef value) {
    const struct value_facts *facts = facts_of(m, value);
    return LLVMIsConstant(value) || !facts || !facts->ever_nan;
}

static bool add_no_nans(mutation *m, LLVMValueRef instruction) {
    const struct operation *operation = operation_of(instruction);
    if (!operation || LLVMGetFastMathFlags(instruction) || !was_never_nan(m, instruction))
        return false;
    for (unsigned i = 0; i < operation->arity; i++) {
        if (!was_never_nan(m, LLVMGetOperand(instruction, i)))
            return false;
    }
    LLVMSetFastMathFlags(instruction,
                         LLVMFastMathNoNaNs | (rng_percent(m->rng, 25) ? LLVMFastMathNoInfs : 0));
    return true;
}

// abs, ctlz and cttz can make poison of the one value that is special to them.
static bool add_poison_flag(mutation *m, LLVMValueRef call) {
    const struct operation *operation = operation_of(call);
    if (!operation || !operation->takes_poison_flag || !LLVMIsNull(LLVMGetOperand(call, 1)))
        return false;
    const struct value_facts *facts = facts_of(m, LLVMGetOperand(call, 0));
    unsigned bits = ir_lane_bits(LLVMTypeOf(call));
    bool holds = facts && bits <= 64 &&
                 (ir_calls(call, "llvm.abs") ? facts->signed_min > INT64_MIN >> (64 - bits)
                                             : facts->unsigned_min > 0);
    if (!holds && !only_feeds_select_arms(call))
        return false;
    LLVMSetOperand(call, 1, int_constant(int_type(m, 1), 1));
    return true;
}

static bool add_to(mutation *m, LLVMValueRef instruction, bool speculates) {
    const struct value_facts *facts = facts_of(m, instruction);
    if (LLVMCanValueUseFastMathFlags(instruction))
        return swarm_allows(m, "fast-math", 50) && add_no_nans(m, instruction);
    if (ir_opcode(instruction) == LLVMCall)
        return add_poison_flag(m, instruction);
    unsigned flags = ir_settable_flags(instruction), old = ir_flags(instruction);
    if (facts && !(speculates && only_feeds_select_arms(instruction)))
        flags &= facts->flags_held;
    if (rng_percent(m->rng, 40))
        flags &= rng_next(m->rng);
    if (!(flags & ~old))
        return false;
    ir_set_flags(instruction, old | flags);
    return true;
}

static bool applies(mutation *m, LLVMValueRef site) {
    const struct value_facts *facts = ir_settable_flags(site) ? facts_of(m, site) : NULL;
    if (facts)
        return facts->flags_held & ir_settable_flags(site) & ~ir_flags(site);
    return LLVMCanValueUseFastMathFlags(site) && operation_of(site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const unsigned percents[] = {10, 50, 100, 100};
    unsigned percent = RNG_PICK(m->rng, percents);
    bool speculates = rng_percent(m->rng, 30), changed = false;
    FOR_EACH_BLOCK(block, ir_function_of(site)) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (instruction == site || rng_percent(m->rng, percent))
                changed |= add_to(m, instruction, speculates);
        }
    }
    return changed;
}

const struct mutator add_flags_mutator = {applies, rewrite};
