// Two loops over a grid, for interchange, flattening, unroll-and-jam and the vectorizer's checks.
#include "mutators/toolkit/control_flow/array_loop_body.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static LLVMValueRef draw_size(mutation *m, LLVMTypeRef type, int most) {
    LLVMValueRef size = random_constant_within(m, type, most / 2, most);
    return rng_percent(m->rng, 25) ? opaque_constant(m, size) : size;
}

static struct loop counted_loop(mutation *m, struct join *join, LLVMValueRef start,
                                LLVMValueRef limit, bool may_be_empty) {
    static const LLVMIntPredicate predicates[] = {LLVMIntULT, LLVMIntSLT, LLVMIntNE, LLVMIntNE};
    struct loop loop = {.join = join, .limit = limit, .tests_next = true, .is_tame = true};
    loop.predicate = predicates[rng_below(m->rng, may_be_empty ? 2 : G_N_ELEMENTS(predicates))];
    loop_carry(m, &loop, start, false);
    return loop;
}

static void count_and_close(mutation *m, struct loop *loop) {
    struct carried *counter = &loop->values[0];
    counter->next =
        LLVMBuildAdd(m->builder, counter->phi, int_constant(LLVMTypeOf(counter->phi), 1), "");
    ir_set_flags(counter->next, rng_percent(m->rng, 75) ? FLAG_NSW | FLAG_NUW : 0);
    loop_close(m, loop);
}

// One index for both counters, as if the rows lay end to end.
static void flatten_cursor(mutation *m, struct cursor *cursor, LLVMValueRef width) {
    LLVMValueRef row_start = LLVMBuildMul(m->builder, cursor->row, width, "");
    LLVMValueRef position = LLVMBuildAdd(m->builder, row_start, cursor->position, "");
    unsigned flags = rng_percent(m->rng, 70) ? FLAG_NSW | FLAG_NUW : 0;
    ir_set_flags(row_start, flags);
    ir_set_flags(position, flags);
    *cursor = (struct cursor){.length = cursor->length * MOST_ROWS, .position = position};
}

// Returns what the inner loop made of `total`, or NULL if there is none.
static LLVMValueRef build_inner(mutation *m, struct array_loop *body, struct loop *inner,
                                LLVMValueRef width, LLVMValueRef total) {
    LLVMValueRef row = body->cursor.row, start = LLVMConstNull(LLVMTypeOf(row)), limit = width;
    unsigned shape = rng_below(m->rng, 100);
    if (shape < 20) // A triangle.
        *(shape < 10 ? &start : &limit) = row;
    struct join between = {.block = new_block(m), .mark = m->live->len};
    *inner = counted_loop(m, &between, start, limit, shape < 20);
    if (total)
        body->accumulators[body->accumulator_count++] = new_accumulator(m, inner, total);
    loop_enter(m, inner);
    body->cursor.position = inner->values[0].phi;
    if (rng_percent(m->rng, 35))
        flatten_cursor(m, &body->cursor, width);
    begin_body(m, body, inner);
    finish_body(m, body, compute_element(m, body));
    count_and_close(m, inner);
    withdraw_since(m, between.mark);
    LLVMPositionBuilderAtEnd(m->builder, between.block);
    return between.count > 0 ? between.phis[between.count - 1] : total;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    bool is_busy = times_entered(m, LLVMGetInstructionParent(site)) > 6;
    withdraw_all_but_lanes(m);
    struct join join = join_open(m, site);
    struct array_loop body = {.writes = rng_percent(m->rng, 80),
                              .cursor.length = is_busy ? MOST_ROWS : 9};
    unsigned side = body.cursor.length + 1;
    struct array model = {
        .element = element_type(m), .stride = 1, .is_plain = rng_percent(m->rng, 75)};
    draw_arrays(m, &body, model, side * side);
    if (rng_percent(m->rng, 40))
        body.arrays[1] = body.arrays[TARGET];
    LLVMTypeRef type = int_type(m, rng_percent(m->rng, 60) ? 64 : 32);
    LLVMValueRef width = draw_size(m, type, (int)body.cursor.length);

    struct loop outer = counted_loop(m, &join, LLVMConstNull(type),
                                     draw_size(m, type, is_busy ? 4 : MOST_ROWS), false);
    struct carried *total = NULL;
    if (!body.writes || rng_percent(m->rng, 30))
        total = loop_carry(m, &outer, any_value(m, accumulator_type(m, &body)), true);
    loop_enter(m, &outer);
    withdraw_since(m, m->live->len - outer.count);
    body.cursor.row = outer.values[0].phi;
    struct loop inner; // The array loop's accumulators point into it to the end.
    LLVMValueRef result = build_inner(m, &body, &inner, width, total ? total->phi : NULL);
    if (total)
        total->next = convert_number(m, result, LLVMTypeOf(total->phi));
    if (body.writes && rng_percent(m->rng, 18)) {
        body.cursor.position = int_constant(type, rng_below(m->rng, 3));
        write_array(m, &body.arrays[TARGET], &body.cursor,
                    result ? result : compute_element(m, &body));
    }
    count_and_close(m, &outer);
    join_close(m, &join);
    observe_array_loop(m, &body);
    return true;
}

const struct mutator add_loop_nest_mutator = {has_room, rewrite};
