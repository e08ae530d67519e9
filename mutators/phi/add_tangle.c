// A few blocks that jump among themselves until their fuel runs out, handing round values in a
// different order on each edge. Entered in two places, the region is irreducible.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_NODES = 3, MOST_VALUES = 3 };

struct node {
    LLVMBasicBlockRef block;
    LLVMValueRef fuel, phis[MOST_VALUES];
};

struct tangle {
    struct join join;
    unsigned count;
    struct node nodes[MOST_NODES];
};

// Edges from one block to one node must agree, so the order depends on the two alone.
static void add_edge(mutation *m, const struct tangle *tangle, unsigned to, unsigned turn,
                     LLVMValueRef fuel, const LLVMValueRef *values) {
    const struct node *node = &tangle->nodes[to];
    LLVMBasicBlockRef from = LLVMGetInsertBlock(m->builder);
    add_incoming(node->fuel, fuel, from);
    for (unsigned i = 0; i < tangle->join.count; i++)
        add_incoming(node->phis[i], values[(i + turn + to) % tangle->join.count], from);
}

static void jump_to_two(mutation *m, const struct tangle *tangle, LLVMValueRef fuel,
                        const LLVMValueRef *values) {
    unsigned first = rng_below(m->rng, tangle->count), turn = rng_below(m->rng, MOST_VALUES);
    unsigned second = (first + rng_between(m->rng, 1, tangle->count - 1)) % tangle->count;
    LLVMBasicBlockRef one = tangle->nodes[first].block, other = tangle->nodes[second].block;
    LLVMValueRef test = any_condition(m), function = current_function(m);
    add_edge(m, tangle, first, turn, fuel, values);
    add_edge(m, tangle, second, turn, fuel, values);
    if (!swarm_allows(m, "indirectbr", 10) || LLVMGetGC(function)) {
        LLVMBuildCondBr(m->builder, test, one, other);
        return;
    }
    LLVMValueRef address = LLVMBuildSelect(m->builder, test, LLVMBlockAddress(function, one),
                                           LLVMBlockAddress(function, other), "");
    LLVMValueRef jump = LLVMBuildIndirectBr(m->builder, address, 2);
    LLVMAddDestination(jump, one);
    LLVMAddDestination(jump, other);
}

// A switch on the fuel: 0 leaves, and the other cases share their targets.
static void jump_by_fuel(mutation *m, const struct tangle *tangle, LLVMValueRef fuel,
                         LLVMValueRef less, const LLVMValueRef *values) {
    unsigned to = rng_below(m->rng, tangle->count), turn = rng_below(m->rng, MOST_VALUES);
    LLVMValueRef jump = LLVMBuildSwitch(m->builder, fuel, tangle->nodes[to].block, 4);
    add_edge(m, tangle, to, turn, less, values);
    LLVMAddCase(jump, LLVMConstNull(LLVMTypeOf(fuel)), tangle->join.block);
    for (unsigned i = rng_below(m->rng, 5); i > 0; i--) {
        to = rng_below(m->rng, tangle->count);
        LLVMAddCase(jump, int_constant(LLVMTypeOf(fuel), i), tangle->nodes[to].block);
        add_edge(m, tangle, to, turn, less, values);
    }
}

static void fill_node(mutation *m, const struct tangle *tangle, const struct node *node) {
    LLVMPositionBuilderAtEnd(m->builder, node->block);
    LLVMValueRef values[MOST_VALUES];
    for (unsigned i = 0; i < tangle->join.count; i++)
        values[i] = offer(m, node->phis[i]);
    offer(m, node->fuel);
    if (rng_percent(m->rng, 75))
        values[0] = offer(m, operate_on(m, COMPUTATIONS, node->phis[0]));
    LLVMTypeRef type = LLVMTypeOf(node->fuel);
    LLVMValueRef less = LLVMBuildAdd(m->builder, node->fuel, int_constant(type, -1), "");
    join_edge(m, &tangle->join, rng_percent(m->rng, 50) ? node->phis : values);
    if (rng_percent(m->rng, 45)) {
        jump_by_fuel(m, tangle, node->fuel, less, values);
        return;
    }
    LLVMBasicBlockRef onward = new_block(m);
    LLVMBuildCondBr(m->builder, LLVMBuildIsNull(m->builder, node->fuel, ""), tangle->join.block,
                    onward);
    LLVMPositionBuilderAtEnd(m->builder, onward);
    jump_to_two(m, tangle, less, values);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct tangle tangle = {.join = join_open(m, site)};
    tangle.count = rng_between(m->rng, 2, MOST_NODES);
    LLVMTypeRef type = nearby_type(m), counter = int_type(m, 8U << rng_below(m->rng, 4));
    LLVMValueRef values[MOST_VALUES], fuel = small_number(m, counter, 7);
    for (unsigned count = rng_between(m->rng, 2, MOST_VALUES), i = 0; i < count; i++) {
        join_add_phi(m, &tangle.join, type);
        values[i] = any_value(m, type);
    }
    for (struct node *node = tangle.nodes; node < tangle.nodes + tangle.count; node++) {
        node->block = new_block(m);
        node->fuel = new_phi(m, node->block, counter);
        for (unsigned i = 0; i < tangle.join.count; i++)
            node->phis[i] = new_phi(m, node->block, type);
    }
    // Every node needs an edge from the entry, or its phis might have no entry at all.
    if (tangle.count == 2) {
        jump_to_two(m, &tangle, fuel, values);
    } else {
        LLVMValueRef selector = small_number(m, counter, 3);
        LLVMValueRef jump = LLVMBuildSwitch(m->builder, selector, tangle.nodes[0].block, 2);
        for (unsigned i = 0; i < tangle.count; i++) {
            if (i > 0)
                LLVMAddCase(jump, int_constant(counter, i), tangle.nodes[i].block);
            add_edge(m, &tangle, i, 0, fuel, values);
        }
    }
    for (unsigned mark = m->live->len, i = 0; i < tangle.count; i++) {
        fill_node(m, &tangle, &tangle.nodes[i]);
        withdraw_since(m, mark);
    }
    join_close(m, &tangle.join);
    return true;
}

const struct mutator add_tangle_mutator = {has_room, rewrite};
