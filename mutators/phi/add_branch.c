// A diamond or a triangle under a tree of conditions. Its arms use what the branch has settled, or
// do nearly the same thing, which invites hoisting, sinking and speculation.
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

struct diamond {
    struct join join;
    unsigned constant_percent;
    const struct operation *shared; // Each arm ends in this, if it is given.
    LLVMValueRef shared_operand;
    struct buffer buffer; // Arms read and write it, if it is given.
};

static LLVMValueRef touch_memory(mutation *m, struct buffer buffer, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef index = int_constant(int_type(m, 64), rng_percent(m->rng, 20));
    LLVMValueRef address = element_address(m, type, buffer.start, index);
    if (rng_percent(m->rng, 35))
        return load_number(m, type, address, 1);
    store_number(m, value, address, 1);
    return value;
}

static void fill_arm(mutation *m, const struct diamond *diamond, bool is_direct) {
    LLVMValueRef values[MOST_PHIS];
    for (unsigned i = 0; i < diamond->join.count; i++) {
        LLVMTypeRef type = LLVMTypeOf(diamond->join.phis[i]);
        if (!is_direct && is_number(type) && rng_percent(m->rng, 55))
            values[i] = convert_number(m, build_consequence(m), type);
        else
            values[i] = entry_value(m, type, diamond->constant_percent);
        if (i == 0 && diamond->shared && !is_direct)
            values[i] = build_operation(m, diamond->shared,
                                        (LLVMValueRef[]){values[i], diamond->shared_operand});
        if (i == 0 && diamond->buffer.start && rng_percent(m->rng, 80))
            values[i] = touch_memory(m, diamond->buffer, values[i]);
    }
    join_edge(m, &diamond->join, values);
}

static void build_fork(mutation *m, const struct diamond *diamond, unsigned levels) {
    static const unsigned depths[] = {0, 0, 0, 0, 1, 1, 1, 2, 3};
    unsigned depth = rng_percent(m->rng, 2) ? rng_between(m->rng, 6, 12) : RNG_PICK(m->rng, depths);
    LLVMValueRef condition = build_condition_tree(m, depth);
    LLVMBasicBlockRef arms[2];
    unsigned direct = rng_below(m->rng, 5); // This edge, if there is one, is critical.
    for (unsigned i = 2; i-- > 0;)
        arms[i] = i == direct ? diamond->join.block : new_block(m);
    unsigned mark = m->live->len;
    if (direct < 2)
        fill_arm(m, diamond, true);
    LLVMBuildCondBr(m->builder, condition, arms[0], arms[1]);
    for (unsigned i = 0; i < 2; i++) {
        if (i == direct)
            continue;
        withdraw_since(m, mark);
        LLVMPositionBuilderAtEnd(m->builder, arms[i]);
        if (levels > 0 && rng_percent(m->rng, 25)) {
            build_fork(m, diamond, levels - 1);
        } else {
            fill_arm(m, diamond, false);
            LLVMBuildBr(m->builder, diamond->join.block);
        }
    }
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const unsigned constant_percents[] = {10, 10, 40, 80};
    struct diamond diamond = {.join = join_open(m, site)};
    diamond.constant_percent = RNG_PICK(m->rng, constant_percents);
    LLVMTypeRef type = rng_percent(m->rng, 15) ? int_type(m, 1) : nearby_type(m);
    join_add_phi(m, &diamond.join, type);
    if (rng_percent(m->rng, 25))
        join_add_phi(m, &diamond.join, rng_percent(m->rng, 75) ? type : random_type(m));
    if (rng_percent(m->rng, 25)) {
        diamond.shared = random_operation(m, BINARY, type);
        diamond.shared_operand = partner_for(m, diamond.shared, type);
    }
    if (is_storable(type) && rng_percent(m->rng, 20))
        diamond.buffer = pick_buffer(m, type, 2 * allocation_size(m, type));
    build_fork(m, &diamond, 2);
    join_close(m, &diamond.join);
    if (diamond.buffer.start) {
        consume(m, load_number(m, type, diamond.buffer.start, 1));
        observe_buffer(m, diamond.buffer);
    }
    return true;
}

const struct mutator add_branch_mutator = {NULL, rewrite};
