// Loops in a row or in a nest whose bounds, guards and inner tests all draw on a few numbers that
// lie close together, perhaps where the type wraps. So what scalar evolution infers about one from
// the others is seldom far from false.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_BOUNDS = 12 };

struct range {
    LLVMTypeRef type;
    LLVMValueRef origin; // The bounds lie a little above it.
    bool is_signed;      // Mostly.
    unsigned count;
    LLVMValueRef bounds[MOST_BOUNDS];
    LLVMValueRef record; // Of all that the code has seen so far.
};

static LLVMValueRef add_bound(struct range *range, LLVMValueRef bound) {
    range->bounds[MIN(range->count, MOST_BOUNDS - 1)] = bound;
    range->count = MIN(range->count + 1, MOST_BOUNDS);
    return bound;
}

// The engine takes back a flag whose poison matters.
static LLVMValueRef maybe_no_wrap(mutation *m, const struct range *range, LLVMValueRef value) {
    if (LLVMIsAInstruction(value) && rng_percent(m->rng, 55))
        ir_set_flags(value, range->is_signed ? FLAG_NSW : FLAG_NUW);
    return value;
}

static LLVMValueRef above_origin(mutation *m, const struct range *range, LLVMValueRef distance) {
    return LLVMIsNull(range->origin) ? distance
                                     : LLVMBuildAdd(m->builder, distance, range->origin, "");
}

static LLVMValueRef known_bound(mutation *m, const struct range *range) {
    if (rng_percent(m->rng, 25))
        return above_origin(m, range, random_constant_within(m, range->type, 0, 16));
    unsigned first = rng_below(m->rng, range->count), second = rng_below(m->rng, range->count);
    return range->bounds[MAX(first, second)];
}

static LLVMValueRef derive(mutation *m, const struct range *range, LLVMValueRef value) {
    static const char *const scalings[] = {"udiv", "mul", "shl", "lshr", "sdiv", "urem", "srem"};
    LLVMTypeRef type = range->type;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 45)
        return value;
    if (roll < 68)
        return maybe_no_wrap(m, range,
                             build_binary(m, roll < 58 ? "add" : "sub", value,
                                          random_constant_within(m, type, 1, 3)));
    if (roll < 78) {
        const struct operation *extreme = random_operation(m, EXTREMA, type);
        return build_operation(m, extreme, (LLVMValueRef[]){value, known_bound(m, range)});
    }
    if (roll < 88)
        return maybe_no_wrap(
            m, range, build_binary(m, roll < 82 ? "add" : "sub", known_bound(m, range), value));
    if (roll < 92)
        return build_binary(m, "and", value, int_constant(type, -(2 << rng_below(m->rng, 2))));
    const char *scaling = RNG_PICK(m->rng, scalings);
    return maybe_no_wrap(m, range,
                         build_binary(m, scaling, value, random_constant_within(m, type, 2, 4)));
}

static LLVMIntPredicate draw_order(mutation *m, const struct range *range, bool is_less) {
    bool is_signed = range->is_signed != rng_percent(m->rng, 15);
    return (is_signed ? LLVMIntSGT : LLVMIntUGT) + 2 * is_less + rng_percent(m->rng, 30);
}

static LLVMValueRef test_bound(mutation *m, const struct range *range, LLVMValueRef value) {
    LLVMValueRef sides[] = {derive(m, range, value), NULL};
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 6) {
        LLVMValueRef rest =
            build_binary(m, "urem", sides[0], int_constant(range->type, 2 + roll % 3));
        return LLVMBuildIsNull(m->builder, rest, "");
    }
    for (unsigned tries = 0; tries < 3 && (!sides[1] || sides[1] == value); tries++)
        sides[1] = known_bound(m, range);
    sides[1] = rng_percent(m->rng, 30) ? derive(m, range, sides[1]) : sides[1];
    LLVMTypeRef type = rng_percent(m->rng, 15) ? wider_type(m, range->type) : range->type;
    for (unsigned i = 0; i < 2; i++)
        sides[i] = convert_number(m, sides[i], type);
    LLVMIntPredicate predicate = roll < 25 ? LLVMIntEQ + roll % 2 : draw_order(m, range, roll % 2);
    return LLVMBuildICmp(m->builder, predicate, sides[0], sides[1], "");
}

static LLVMValueRef test_bounds(mutation *m, const struct range *range, LLVMValueRef value) {
    LLVMValueRef test = test_bound(m, range, value);
    unsigned roll = rng_below(m->rng, 100);
    if (roll >= 24)
        return test;
    LLVMValueRef other = test_bound(m, range, roll < 16 ? value : known_bound(m, range));
    return join_conditions(m, roll % 2, roll % 4 < 2, test, other);
}

// A plain sum has a closed form, so that the loop can go away. The other kind hides nothing.
static void record(mutation *m, struct range *range, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(range->record);
    value = convert_number(m, value, type);
    if (rng_percent(m->rng, 35))
        range->record = LLVMBuildMul(m->builder, range->record, int_constant(type, 3), "");
    range->record = LLVMBuildAdd(m->builder, range->record, value, "");
}

static void build_loop(mutation *m, struct range *range, bool may_nest);

static void build_under_test(mutation *m, struct range *range, LLVMValueRef value, bool loops) {
    LLVMValueRef test = test_bounds(m, range, value);
    LLVMBasicBlockRef rest = new_block(m), arm = new_block(m);
    LLVMValueRef merged = new_phi(m, rest, LLVMTypeOf(range->record));
    add_incoming(merged, range->record, LLVMGetInsertBlock(m->builder));
    bool swaps = rng_percent(m->rng, 35);
    LLVMBuildCondBr(m->builder, test, swaps ? rest : arm, swaps ? arm : rest);
    LLVMPositionBuilderAtEnd(m->builder, arm);
    struct range inside = *range;
    if (loops)
        build_loop(m, &inside, false);
    else if (rng_percent(m->rng, 50))
        record(m, &inside, test_bound(m, range, value));
    else
        record(m, &inside, derive(m, range, value));
    add_incoming(merged, inside.record, LLVMGetInsertBlock(m->builder));
    LLVMBuildBr(m->builder, rest);
    LLVMPositionBuilderAtEnd(m->builder, rest);
    range->record = merged;
}

static void build_body(mutation *m, struct range *range, struct loop *loop, bool may_nest) {
    for (unsigned steps = rng_between(m->rng, 1, 3); steps > 0; steps--) {
        const struct carried *counter = &loop->values[rng_percent(m->rng, 25)];
        LLVMValueRef value = rng_percent(m->rng, 75) ? counter->phi : counter->next;
        unsigned roll = rng_below(m->rng, 100);
        if (roll < 22)
            loop_break_if(m, loop, test_bounds(m, range, value));
        else if (roll < 40)
            build_under_test(m, range, rng_percent(m->rng, 80) ? value : known_bound(m, range),
                             false);
        else if (roll < 60)
            record(m, range, test_bounds(m, range, value));
        else if (roll < 80 || !may_nest)
            record(m, range, derive(m, range, value));
        else
            build_loop(m, range, may_nest = false);
    }
}

static void build_loop(mutation *m, struct range *range, bool may_nest) {
    static const int steps[] = {1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 3, 4, -2, -3};
    int step = RNG_PICK(m->rng, steps);
    LLVMValueRef ends[2], strides[] = {int_constant(range->type, step), NULL};
    for (unsigned i = 0; i < 2; i++)
        ends[i] = derive(m, range, known_bound(m, range));
    if (rng_percent(m->rng, 40))
        ends[0] = above_origin(m, range, random_constant_within(m, range->type, 0, 2));
    if (rng_percent(m->rng, 10))
        strides[0] = opaque_constant(m, strides[0]);
    strides[1] =
        rng_percent(m->rng, 50) ? strides[0] : random_constant_within(m, range->type, -3, 3);
    struct join join = {.block = new_block(m), .mark = m->live->len};
    struct loop loop = {.join = &join, .limit = ends[step > 0]};
    bool may_wrap = ir_lane_bits(range->type) <= 8 && ABS(step) % 2 && may_nest;
    loop.predicate =
        rng_percent(m->rng, may_wrap ? 20 : 4) ? LLVMIntNE : draw_order(m, range, step > 0);
    loop.tests_first = rng_percent(m->rng, 30);
    loop.tests_next = rng_percent(m->rng, 70);
    loop.is_guarded = !loop.tests_first && rng_percent(m->rng, 40);
    loop_carry(m, &loop, ends[step < 0], true);
    loop_carry(m, &loop, known_bound(m, range), true);
    struct carried *total = loop_carry(m, &loop, range->record, true);
    loop_enter(m, &loop);

    struct range inside = *range;
    inside.record = total->phi;
    for (unsigned i = 0; i < 2; i++) {
        struct carried *counter = &loop.values[i];
        counter->next = LLVMBuildAdd(m->builder, add_bound(&inside, counter->phi), strides[i], "");
        if (range->is_signed || (i == 0 && step > 0))
            maybe_no_wrap(m, range, counter->next);
    }
    build_body(m, &inside, &loop, may_nest);
    total->next = inside.record;
    loop_close(m, &loop);
    withdraw_since(m, join.mark);
    LLVMPositionBuilderAtEnd(m->builder, join.block);
    range->record = join.phis[2];
    LLVMValueRef reached = add_bound(range, join.phis[rng_percent(m->rng, 25)]);
    if (rng_percent(m->rng, 70))
        record(m, range, rng_percent(m->rng, 65) ? reached : test_bound(m, range, reached));
}

static struct range draw_range(mutation *m) {
    static const unsigned widths[] = {8, 8, 8, 16, 32, 32, 32, 64};
    struct range range = {.type = int_type(m, RNG_PICK(m->rng, widths))};
    LLVMTypeRef type = range.type;
    unsigned roll = rng_below(m->rng, 100);
    LLVMValueRef edge =
        mask_constant(type, 0, roll < 80 ? ir_lane_bits(type) : ir_lane_bits(type) - 1);
    // The edge is at either end of the bounds, or among them.
    static const int offsets[] = {-15, -15, -16, -7, -3, 1};
    range.origin = roll < 55 ? LLVMConstNull(type)
                             : LLVMConstAdd(edge, int_constant(type, RNG_PICK(m->rng, offsets)));
    range.is_signed = rng_percent(m->rng, roll < 55 ? 50 : roll < 80 ? 70 : 35);
    for (unsigned count = rng_between(m->rng, 2, 3); count > 0; count--) {
        LLVMValueRef bound = above_origin(m, &range, small_number(m, type, 15));
        if (rng_percent(m->rng, 45)) // So that only the guards tell anything about it.
            bound = LLVMBuildXor(m->builder, bound, opaque_constant(m, LLVMConstNull(type)), "");
        add_bound(&range, bound);
    }
    range.record = LLVMConstNull(rng_percent(m->rng, 25) ? type : int_type(m, 64));
    return range;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct join join = join_open(m, site);
    struct range range = draw_range(m);
    for (unsigned count = 1 + rng_percent(m->rng, 35); count > 0; count--) {
        if (rng_percent(m->rng, 40))
            build_under_test(m, &range, known_bound(m, &range), true);
        else
            build_loop(m, &range, true);
    }
    LLVMBuildBr(m->builder, join.block);
    join_close(m, &join);
    consume(m, range.record);
    return true;
}

const struct mutator add_range_loops_mutator = {has_room, rewrite};
