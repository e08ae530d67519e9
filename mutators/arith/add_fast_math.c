// Arithmetic under fast-math flags. Its result is open, so it is stored and never read: it shows
// crashes, and flags that leak into the exact code with which it shares operations.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { FIRST_VALUES = 3, MOST_STEPS = 8 };

struct pool {
    LLVMValueRef values[FIRST_VALUES + MOST_STEPS];
    unsigned count;
};

static LLVMValueRef from_pool(mutation *m, const struct pool *pool) {
    if (rng_percent(m->rng, 20))
        return random_constant(m, LLVMTypeOf(pool->values[0]));
    return pool->values[rng_below(m->rng, pool->count)];
}

// Every libm has these for float and double.
static LLVMValueRef transcendental(mutation *m, LLVMValueRef *operands) {
    static const char *const names[] = {"llvm.pow", "llvm.pow",  "llvm.exp", "llvm.exp2",
                                        "llvm.log", "llvm.log2", "llvm.sin", "llvm.cos"};
    const char *name = RNG_PICK(m->rng, names);
    return call_overloaded(m, name, operands, g_str_equal(name, "llvm.pow") ? 2 : 1);
}

static LLVMValueRef next_step(mutation *m, const struct pool *pool) {
    LLVMValueRef operands[MAX_ARITY] = {pool->values[pool->count - 1]};
    for (unsigned i = rng_percent(m->rng, 50); i < MAX_ARITY; i++)
        operands[i] = from_pool(m, pool);
    LLVMTypeRef type = LLVMTypeOf(operands[0]);
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 12 && (ir_lane_bits(type) == 32 || ir_lane_bits(type) == 64))
        return transcendental(m, operands);
    if (roll < 24) {
        LLVMValueRef test = build_unguarded(m, random_operation(m, FLOAT_COMPARES, type), operands);
        const bool swaps = rng_percent(m->rng, 50);
        return LLVMBuildSelect(m->builder, test, operands[swaps], operands[!swaps], "");
    }
    const unsigned groups =
        roll < 70 ? FLOAT_ARITHMETIC : FLOAT_UNARY | FLOAT_EXTREMA | FLOAT_TERNARY;
    return build_unguarded(m, random_operation(m, groups, type), operands);
}

static LLVMValueRef loosened(mutation *m, LLVMValueRef value, LLVMFastMathFlags usual) {
    if (LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value,
                             rng_percent(m->rng, 85) ? usual : rng_next(m->rng) & LLVMFastMathAll);
    return value;
}

static LLVMValueRef reduced(mutation *m, LLVMValueRef vector) {
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMValueRef operands[] = {any_value(m, ir_scalar_type(type)), vector};
    const char *name =
        rng_percent(m->rng, 70) ? "llvm.vector.reduce.fadd" : "llvm.vector.reduce.fmul";
    return ir_build_call(m->builder, ir_intrinsic(m->module, name, &type, 1), operands, 2);
}

// The first value is a loose twin of an exact operation, where one is at hand.
static LLVMValueRef starting_value(mutation *m, LLVMFastMathFlags flags) {
    LLVMValueRef exact = pick_live(m, is_floating);
    if (!exact) {
        LLVMTypeRef type = random_float_type(m);
        return variable_value(m, rng_percent(m->rng, 35) ? random_vector_of(m, type) : type);
    }
    if (!operation_of(exact))
        return exact;
    LLVMValueRef twin = LLVMInstructionClone(exact);
    LLVMInsertIntoBuilder(m->builder, twin);
    return loosened(m, twin, flags);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    const LLVMFastMathFlags flags =
        rng_percent(m->rng, 50) ? LLVMFastMathAll : rng_next(m->rng) & LLVMFastMathAll;
    struct pool pool = {{starting_value(m, flags)}, 1};
    while (pool.count < FIRST_VALUES)
        pool.values[pool.count++] = variable_value(m, LLVMTypeOf(pool.values[0]));
    for (unsigned left = rng_between(m->rng, 2, MOST_STEPS); left > 0; left--) {
        LLVMValueRef step = loosened(m, next_step(m, &pool), flags);
        pool.values[pool.count++] = step;
    }
    const LLVMValueRef results[] = {pool.values[pool.count - 1], from_pool(m, &pool),
                                    pool.values[0]};
    for (unsigned i = 0; i < G_N_ELEMENTS(results); i++) {
        LLVMValueRef result = results[i];
        if (i > 0 && rng_percent(m->rng, 50))
            continue;
        if (ir_is_vector(LLVMTypeOf(result)) && rng_percent(m->rng, 30))
            result = loosened(m, reduced(m, result), flags);
        LLVMBuildStore(m->builder, result,
                       new_global(m, "unread", LLVMConstNull(LLVMTypeOf(result))));
    }
    return true;
}

const struct mutator add_fast_math_mutator = {has_room, rewrite};
