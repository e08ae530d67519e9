// A loop on scalars: a counter of any width, step and test, which may wrap, and values that it
// carries along. This is what scalar evolution reasons about.
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

// How the counter moves: `counter operation amount`.
struct progress {
    const char *operation;
    LLVMValueRef start, amount;
};

// Near zero, at a point where the type wraps, or anywhere.
static LLVMValueRef draw_origin(mutation *m, LLVMTypeRef type) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 30)
        return LLVMConstNull(type);
    if (roll < 50)
        return random_constant_within(m, type, -12, 12);
    if (roll < 65)
        return LLVMBuildAdd(m->builder, mask_constant(type, 0, ir_lane_bits(type) - 1),
                            random_constant_within(m, type, -12, 12), "");
    return roll < 75 ? small_number(m, type, 7) : any_value(m, type);
}

static struct progress counting(mutation *m, struct loop *loop, LLVMTypeRef type) {
    static const int steps[] = {1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, 3, 4, 7, -2, -3};
    static const LLVMIntPredicate upward[] = {LLVMIntULT, LLVMIntULT, LLVMIntSLT, LLVMIntSLT,
                                              LLVMIntULE, LLVMIntSLE, LLVMIntNE,  LLVMIntNE};
    static const LLVMIntPredicate downward[] = {LLVMIntUGT, LLVMIntUGT, LLVMIntSGT, LLVMIntSGT,
                                                LLVMIntUGE, LLVMIntSGE, LLVMIntNE,  LLVMIntNE};
    int step = RNG_PICK(m->rng, steps);
    loop->predicate = (step > 0 ? upward : downward)[rng_below(m->rng, G_N_ELEMENTS(upward))];
    LLVMValueRef amount = int_constant(type, step);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 10)
        amount = opaque_constant(m, amount);
    else if (roll < 18)
        amount = random_constant(m, type);
    else if (roll < 24)
        amount = LLVMBuildAdd(m->builder, small_number(m, type, 3), int_constant(type, 1), "");

    LLVMValueRef trips = rng_percent(m->rng, 35) ? random_constant_within(m, type, 1, 12)
                                                 : small_number(m, type, 15);
    if (loop->predicate == LLVMIntNE && !loop->tests_first && loop->tests_next)
        loop->is_guarded |= !LLVMIsConstant(trips);
    bool is_exact = loop->predicate == LLVMIntNE || rng_percent(m->rng, 50);
    LLVMValueRef distance = step < 0 && !is_exact ? LLVMBuildNeg(m->builder, trips, "") : trips;
    if (is_exact && amount != int_constant(type, 1))
        distance = LLVMBuildMul(m->builder, trips, amount, "");
    LLVMValueRef origin = draw_origin(m, type), start = origin;
    loop->limit = origin;
    if (rng_percent(m->rng, step < 0 ? 70 : 15))
        start = LLVMBuildSub(m->builder, origin, distance, "");
    else
        loop->limit =
            LLVMIsNull(origin) ? distance : LLVMBuildAdd(m->builder, origin, distance, "");
    if (LLVMIsConstant(loop->limit) && rng_percent(m->rng, 25))
        loop->limit = opaque_constant(m, loop->limit);
    if (rng_percent(m->rng, 20))
        loop->limit =
            convert_number(m, loop->limit, (roll % 3 ? wider_type : narrower_type)(m, type));
    return (struct progress){"add", start, amount};
}

// Runs out of bits, as the loops do that count or scan them.
static struct progress draining(mutation *m, struct loop *loop, LLVMTypeRef type) {
    static const char *const operations[] = {"lshr", "lshr", "shl", "ashr", "udiv", NULL};
    const char *operation = RNG_PICK(m->rng, operations);
    bool is_signed = g_strcmp0(operation, "ashr") == 0, divides = g_strcmp0(operation, "udiv") == 0;
    loop->predicate = is_signed ? LLVMIntSGT : rng_percent(m->rng, 70) ? LLVMIntNE : LLVMIntUGT;
    loop->limit =
        loop->predicate == LLVMIntNE ? LLVMConstNull(type) : random_constant_within(m, type, 0, 4);
    unsigned amount = rng_percent(m->rng, 70) ? 1 : rng_between(m->rng, 2, 5);
    return (struct progress){operation, variable_value(m, type),
                             int_constant(type, amount + divides)};
}

static LLVMValueRef advance(mutation *m, struct progress progress, LLVMValueRef counter) {
    if (progress.operation)
        return build_binary(m, progress.operation, counter, progress.amount);
    LLVMValueRef less =
        LLVMBuildAdd(m->builder, counter, int_constant(LLVMTypeOf(counter), -1), "");
    return LLVMBuildAnd(m->builder, counter, less, "");
}

// What the recurrences take in: mostly something that scalar evolution has a formula for.
static LLVMValueRef derive(mutation *m, const struct carried *counter) {
    LLVMValueRef value = rng_percent(m->rng, 75) ? counter->phi : counter->next;
    for (unsigned steps = rng_below(m->rng, 4); steps > 0; steps--) {
        LLVMTypeRef type = LLVMTypeOf(value);
        unsigned roll = rng_below(m->rng, 100);
        if (roll < 25)
            value = convert_number(m, value, (roll < 18 ? wider_type : narrower_type)(m, type));
        else if (roll < 40)
            value = convert_number(m, offer(m, compare_with_any(m, value)), type);
        else
            value = operate_on(m, roll < 70 ? ARITHMETIC : INT_BINARY, value);
        offer(m, value);
    }
    return value;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct join join = join_open(m, site);
    struct loop loop = {.join = &join};
    loop.tests_first = rng_percent(m->rng, 30);
    loop.tests_next = rng_percent(m->rng, 70);
    loop.is_guarded = !loop.tests_first && rng_percent(m->rng, 30);
    LLVMTypeRef type = nearby_integer_type(m);
    bool drains = rng_percent(m->rng, 15);
    struct progress progress = (drains ? draining : counting)(m, &loop, type);
    loop.is_guarded &= !LLVMIsConstant(progress.start) || !LLVMIsConstant(loop.limit);
    loop.is_tame = !loop.tests_first && rng_percent(m->rng, 35);
    struct carried *counter = loop_carry(m, &loop, progress.start, rng_percent(m->rng, 30));
    for (unsigned count = rng_between(m->rng, 1, 3); count > 0; count--) {
        LLVMTypeRef carried = rng_percent(m->rng, 45) ? type : nearby_type(m);
        LLVMValueRef start =
            rng_percent(m->rng, 40) ? random_constant(m, carried) : variable_value(m, carried);
        loop_carry(m, &loop, start, count == 1 || rng_percent(m->rng, 70));
    }
    loop_enter(m, &loop);
    counter->next = offer(m, advance(m, progress, counter->phi));
    if (rng_percent(m->rng, 25))
        loop_break_if(m, &loop,
                      rng_percent(m->rng, 60) ? compare_with_any(m, derive(m, counter))
                                              : build_condition_tree(m, 1));
    advance_recurrences(m, &loop, derive(m, counter));
    if (drains && is_integral(LLVMTypeOf(loop.values[1].phi)) && rng_percent(m->rng, 60))
        loop.values[1].next = build_binary(m, "add", loop.values[1].phi,
                                           int_constant(LLVMTypeOf(loop.values[1].phi), 1));
    loop_close(m, &loop);
    join_close(m, &join);
    return true;
}

const struct mutator add_loop_mutator = {has_room, rewrite};
