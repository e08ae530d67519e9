// The same few scalar operations on each of several neighbouring values, perhaps across a branch or
// around a loop: what the SLP vectorizer and the store merger look for.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/bundles.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_OPERATIONS = 36 };

static struct bundle new_phis(mutation *m, const struct forest *forest, LLVMBasicBlockRef block,
                              struct bundle entries) {
    struct bundle phis = {0};
    for (unsigned i = forest->width; i-- > 0;) {
        phis.lanes[i] = new_phi(m, block, bundle_type(entries));
        add_incoming(phis.lanes[i], entries.lanes[i], LLVMGetInsertBlock(m->builder));
    }
    return phis;
}

// Grows the forest and gives the phis its newest values, for an edge from the builder's block.
static void grow_into(mutation *m, struct forest *forest, struct bundle phis) {
    for (unsigned steps = rng_between(m->rng, 1, 2); steps > 0; steps--)
        grow_forest(m, forest);
    LLVMTypeRef type = bundle_type(phis);
    struct bundle entries = rng_percent(m->rng, 25)
                                ? earlier_bundle(m, forest, type)
                                : convert_bundle(m, forest, newest_bundle(forest), type);
    for (unsigned i = 0; i < forest->width; i++)
        add_incoming(phis.lanes[i], entries.lanes[i], LLVMGetInsertBlock(m->builder));
}

static void grow_across_branch(mutation *m, struct forest *forest, LLVMValueRef site) {
    LLVMValueRef condition = any_condition(m);
    LLVMBasicBlockRef rest = open_gap(m, site), arm = new_block(m);
    struct bundle entries = newest_bundle(forest);
    if (rng_percent(m->rng, 40))
        entries = earlier_bundle(m, forest, bundle_type(entries));
    struct bundle phis = new_phis(m, forest, rest, entries);
    LLVMBuildCondBr(m->builder, condition, arm, rest);
    LLVMPositionBuilderAtEnd(m->builder, arm);
    unsigned mark = m->live->len;
    struct forest inside = *forest;
    grow_into(m, &inside, phis);
    LLVMBuildBr(m->builder, rest);
    withdraw_since(m, mark);
    LLVMPositionBuilderBefore(m->builder, site);
    add_bundle(m, forest, phis);
}

static void grow_around_loop(mutation *m, struct forest *forest, LLVMValueRef site) {
    LLVMTypeRef i32 = int_type(m, 32);
    LLVMValueRef last_round = small_number(m, i32, 3);
    struct join join = join_open(m, site);
    struct loop loop = {.join = &join, .predicate = LLVMIntULT, .limit = last_round};
    struct carried *counter = loop_carry(m, &loop, LLVMConstNull(i32), false);
    struct bundle phis = new_phis(m, forest, loop.header, newest_bundle(forest));
    loop_enter(m, &loop);
    add_bundle(m, forest, phis);
    grow_into(m, forest, phis);
    counter->next = LLVMBuildAdd(m->builder, counter->phi, int_constant(i32, 1), "");
    loop_close(m, &loop);
    join_close(m, &join);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct forest forest = new_forest(m);
    LLVMTypeRef type =
        rng_percent(m->rng, 75) ? storable_lane_type(m) : ir_scalar_type(nearby_type(m));
    if (forest.width <= 4 && ir_lane_bits(type) <= 64 && rng_percent(m->rng, 5))
        type = LLVMVectorType(type, 2U << rng_below(m->rng, 2));
    add_bundle(m, &forest, fresh_bundle(m, &forest, type));
    if (is_integer(type) && ir_lane_bits(type) < 64 && rng_percent(m->rng, 40)) {
        LLVMTypeRef promoted = int_type(m, MAX(ir_lane_bits(type) * 2, 32));
        add_bundle(m, &forest, convert_bundle(m, &forest, newest_bundle(&forest), promoted));
    }
    unsigned steps = rng_between(m->rng, 1, MIN(MOST_OPERATIONS / forest.width, 8));
    unsigned detour =
        forest.width <= 8 && rng_percent(m->rng, 30) ? rng_between(m->rng, 1, steps) : 0;
    for (; steps > 0; steps--) {
        if (steps == detour)
            (rng_percent(m->rng, 50) ? grow_across_branch : grow_around_loop)(m, &forest, site);
        else
            grow_forest(m, &forest);
    }
    consume_forest(m, &forest);
    return true;
}

const struct mutator add_parallel_lanes_mutator = {has_room, rewrite};
