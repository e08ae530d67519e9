// One operation on every lane of a bundle, with an odd lane out here and there.
#include "mutators/toolkit/expressions/bundles.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/idioms.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

// 0, 1 and -1 make many an operation do nothing, so that it can pass for another.
static struct bundle partners(mutation *m, const struct forest *forest,
                              const struct operation *operation, LLVMTypeRef type) {
    unsigned roll = rng_below(m->rng, operation->group & (SHIFTS | DIVISIONS) ? 250 : 100);
    if (roll < 35)
        return earlier_bundle(m, forest, type);
    if (roll < 47)
        return fresh_bundle(m, forest, type);
    struct bundle bundle = {0};
    bool is_splat = rng_percent(m->rng, 40), is_constant = roll >= 62;
    for (unsigned i = 0; i < forest->width; i++) {
        if (is_integral(type) && is_odd_lane(m, forest))
            bundle.lanes[i] = random_constant_within(m, type, -1, 1);
        else if (i > 0 && is_splat)
            bundle.lanes[i] = bundle.lanes[0];
        else if (is_constant && !is_odd_lane(m, forest))
            bundle.lanes[i] = random_constant(m, type);
        else
            bundle.lanes[i] = partner_for(m, operation, type);
    }
    return bundle;
}

// A bit for each lane that takes the second of two operations.
static unsigned draw_alternation(mutation *m, const struct forest *forest) {
    const unsigned patterns[] = {0xaaaa, 0xaaaa, ~0U << forest->width / 2, rng_next(m->rng)};
    return rng_percent(m->rng, 15 + forest->odd_lane_percent) ? RNG_PICK(m->rng, patterns) : 0;
}

static struct bundle apply(mutation *m, const struct forest *forest, unsigned groups,
                           struct bundle own, struct bundle *others) {
    LLVMTypeRef type = bundle_type(own);
    const struct operation *pair[2] = {random_operation(m, groups, type)};
    unsigned second_groups = pair[0]->group & BINARY && rng_percent(m->rng, 60)
                                 ? ARITHMETIC | BITWISE | SHIFTS | FLOAT_ARITHMETIC
                                 : pair[0]->group;
    pair[1] = random_operation(m, second_groups, type);
    *others = partners(m, forest, pair[0], type);
    unsigned alternation = draw_alternation(m, forest);
    bool all_swap = rng_percent(m->rng, 15), skips = groups != COMPARES && rng_percent(m->rng, 60);
    for (unsigned i = 0; i < forest->width; i++) {
        if (skips && is_odd_lane(m, forest))
            continue;
        const struct operation *operation = pair[alternation >> i & 1];
        if (is_odd_lane(m, forest) && rng_percent(m->rng, 30))
            operation = random_operation(m, second_groups, type);
        bool swaps = operation->arity > 1 && all_swap != is_odd_lane(m, forest);
        LLVMValueRef sides[] = {own.lanes[i], others->lanes[i]};
        own.lanes[i] = build_operation(
            m, operation, (LLVMValueRef[]){sides[swaps], sides[!swaps], others->lanes[0]});
    }
    return own;
}

static struct bundle select_lanes(mutation *m, const struct forest *forest, struct bundle tests,
                                  struct bundle first, struct bundle second) {
    bool shares = rng_percent(m->rng, 10);
    for (unsigned i = 0; i < forest->width; i++) {
        LLVMValueRef arms[] = {first.lanes[i], second.lanes[i]};
        bool swaps = is_odd_lane(m, forest);
        first.lanes[i] =
            LLVMBuildSelect(m->builder, tests.lanes[shares ? 0 : i], arms[swaps], arms[!swaps], "");
    }
    return first;
}

static struct bundle compare(mutation *m, struct forest *forest, struct bundle own) {
    LLVMTypeRef type = bundle_type(own);
    struct bundle others, tests = apply(m, forest, COMPARES, own, &others);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25)
        return tests;
    add_bundle(m, forest, tests);
    if (roll < 55)
        return convert_bundle(m, forest, tests, type);
    if (roll < 75)
        others = partners(m, forest, operation_named("xor"), type);
    return select_lanes(m, forest, tests, own, others);
}

// The same random choices in each lane give the same idiom, on that lane's values.
static struct bundle apply_idiom(mutation *m, const struct forest *forest, struct bundle own) {
    LLVMTypeRef type = bundle_type(own);
    struct bundle others = earlier_bundle(m, forest, type);
    const struct rng replay = *m->rng;
    mutation lane = *m;
    g_autoptr(GPtrArray) live = g_ptr_array_new();
    lane.live = live;
    for (unsigned i = 0; i < forest->width; i++) {
        *m->rng = replay;
        lane.last_picked = NULL;
        withdraw_since(&lane, 0);
        offer(&lane, others.lanes[i]);
        offer(&lane, own.lanes[i]);
        own.lanes[i] = build_idiom(&lane, type, 0);
    }
    return own;
}

static LLVMTypeRef another_type(mutation *m, LLVMTypeRef type) {
    static const unsigned widths[] = {8, 16, 32, 32, 64, 64};
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 10)
        return shaped_like(type, roll < 5 ? LLVMFloatTypeInContext(m->context)
                                          : LLVMDoubleTypeInContext(m->context));
    if (roll < 25)
        return (roll < 20 ? narrower_type : wider_type)(m, type);
    return shaped_like(type, int_type(m, RNG_PICK(m->rng, widths)));
}

void grow_forest(mutation *m, struct forest *forest) {
    struct bundle own = newest_bundle(forest), others;
    LLVMTypeRef type = bundle_type(own);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < (ir_lane_bits(type) == 1 ? 50 : 22))
        own = convert_bundle(m, forest, own, another_type(m, type));
    else if (roll < 38)
        own = compare(m, forest, own);
    else if (roll >= 94 && forest->width <= 6 && ir_lane_bits(type) > 1)
        own = apply_idiom(m, forest, own);
    else
        own = apply(m, forest, COMPUTATIONS, own, &others);
    add_bundle(m, forest, own);
}
