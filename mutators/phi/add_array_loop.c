// A loop, or a nest of two, over arrays that may overlap: what the loop vectorizer, dependence
// analysis, strength reduction and idiom recognition work on.
#include "mutators/arith/buffers.h"
#include "mutators/arith/expression.h"
#include "mutators/arith/idioms.h"
#include "mutators/arith/operations.h"
#include "mutators/phi/loops.h"
#include "mutators/toolkit.h"

enum { MOST_TRIPS = 20, MOST_STRIDE = 3, MOST_OFFSET = 4, MOST_ROWS = 3, ROW_LENGTH = 6 };

struct array {
    LLVMTypeRef element;
    struct buffer buffer;
    int stride; // In elements. A negative one walks down from the far end.
};

struct sweep {
    struct array source, target;
    LLVMValueRef position; // From 0 to below MOST_TRIPS.
};

static struct array draw_array(mutation *m, const struct array *like) {
    static const int strides[] = {1, 1, 1, 1, 1, 1, 1, -1, 2, 2, MOST_STRIDE};
    struct array array = like ? *like : (struct array){0};
    if (!like || rng_percent(m->rng, 30))
        array.element = storable_lane_type(m);
    if (!like || rng_percent(m->rng, 25))
        array.stride = RNG_PICK(m->rng, strides);
    unsigned size = (MOST_TRIPS * ABS(array.stride) + MOST_OFFSET) * lane_bits(array.element) / 8;
    if (array.buffer.size < size || rng_percent(m->rng, 50))
        array.buffer = rng_percent(m->rng, 70) ? new_buffer(m, array.element, size)
                                               : pick_buffer(m, array.element, size);
    if (LLVMIsConstant(array.buffer.start) && rng_percent(m->rng, 30))
        array.buffer = hide_buffer(m, array.buffer);
    return array;
}

static LLVMValueRef address_in(mutation *m, const struct array *array, LLVMValueRef position) {
    LLVMTypeRef type = LLVMTypeOf(position);
    unsigned roll = rng_below(m->rng, 100);
    LLVMValueRef index = position;
    if (roll < 5)
        index = build_binary(m, "and", variable_value(m, type), int_constant(type, 15));
    else if (roll < 10)
        index = int_constant(type, rng_below(m->rng, MOST_TRIPS));
    else if (roll < 14)
        index = build_binary(m, roll < 12 ? "udiv" : "urem", index,
                             int_constant(type, rng_between(m->rng, 2, 4)));
    if (array->stride < 0)
        index = LLVMBuildSub(m->builder, int_constant(type, MOST_TRIPS - 1), index, "");
    else if (array->stride > 1)
        index = LLVMBuildMul(m->builder, index, int_constant(type, array->stride), "");
    if (rng_percent(m->rng, 45))
        index = LLVMBuildAdd(m->builder, index,
                             int_constant(type, rng_between(m->rng, 1, MOST_OFFSET)), "");
    if (LLVMIsAInstruction(index) && index != position && rng_percent(m->rng, 70))
        ir_set_flags(index, FLAG_NSW | FLAG_NUW);
    return element_address(m, array->element, array->buffer.start,
                           convert_number(m, index, int_type(m, 64)));
}

static LLVMValueRef read_from(mutation *m, const struct sweep *sweep, const struct array *array) {
    LLVMValueRef address = address_in(m, array, sweep->position);
    return offer(m, load_number(m, array->element, address, lane_bits(array->element) / 8));
}

static void write_to(mutation *m, const struct sweep *sweep, LLVMValueRef value) {
    const struct array *array = &sweep->target;
    value = convert_number(m, value, array->element);
    store_number(m, value, address_in(m, array, sweep->position), lane_bits(array->element) / 8);
}

static LLVMValueRef compute(mutation *m, const struct sweep *sweep) {
    LLVMValueRef value = rng_percent(m->rng, 88) ? read_from(m, sweep, &sweep->source)
                                                 : any_value(m, sweep->source.element);
    for (unsigned steps = rng_below(m->rng, 4); steps > 0; steps--) {
        LLVMTypeRef type = LLVMTypeOf(value);
        unsigned roll = rng_below(m->rng, 100);
        if (roll < 35) {
            LLVMValueRef other =
                roll < 8 ? sweep->position
                         : read_from(m, sweep, roll < 25 ? &sweep->source : &sweep->target);
            LLVMValueRef operands[] = {value, convert_number(m, other, type)};
            value = build_operation(m, random_operation(m, BINARY, type), operands);
        } else if (roll < 50 && lane_bits(type) <= 32) {
            value = convert_number(m, value, wider_type(m, type));
        } else {
            value = roll < 80 ? operate_on(m, COMPUTATIONS, value) : build_idiom(m, type, 0);
        }
        offer(m, value);
    }
    return value;
}

// The vectorizer turns the branch into masks. Returns what leaves it.
static LLVMValueRef conditionally(mutation *m, const struct sweep *sweep, LLVMValueRef value,
                                  bool writes) {
    LLVMValueRef test = compare_with_any(m, rng_percent(m->rng, 70) ? value : sweep->position);
    LLVMBasicBlockRef head = LLVMGetInsertBlock(m->builder), rest = new_block(m),
                      arm = new_block(m);
    unsigned mark = m->live->len;
    LLVMBuildCondBr(m->builder, test, arm, rest);
    LLVMPositionBuilderAtEnd(m->builder, arm);
    LLVMValueRef other = convert_number(m, compute(m, sweep), LLVMTypeOf(value));
    if (writes)
        write_to(m, sweep, other);
    LLVMBuildBr(m->builder, rest);
    withdraw_since(m, mark);
    LLVMPositionBuilderAtEnd(m->builder, rest);
    LLVMValueRef phi = new_phi(m, rest, LLVMTypeOf(value));
    add_incoming(phi, value, head);
    add_incoming(phi, other, arm);
    return offer(m, phi);
}

// Counts from 0 up to `trips`, which is at least 1.
static struct loop counted_loop(mutation *m, struct join *join, LLVMValueRef trips) {
    struct loop loop = {.join = join, .limit = trips, .tests_next = true};
    loop.predicate = rng_percent(m->rng, 40)   ? LLVMIntNE
                     : rng_percent(m->rng, 50) ? LLVMIntULT
                                               : LLVMIntSLT;
    loop_carry(m, &loop, LLVMConstNull(LLVMTypeOf(trips)), false);
    return loop;
}

static void count_and_close(mutation *m, struct loop *loop) {
    struct carried *counter = &loop->values[0];
    counter->next =
        LLVMBuildAdd(m->builder, counter->phi, int_constant(LLVMTypeOf(counter->phi), 1), "");
    ir_set_flags(counter->next, rng_percent(m->rng, 70) ? FLAG_NSW | FLAG_NUW : 0);
    loop_close(m, loop);
}

static void build_single(mutation *m, struct join *join, struct sweep *sweep, LLVMTypeRef type,
                         bool writes) {
    LLVMValueRef trips = random_constant_within(m, type, 3, MOST_TRIPS);
    if (rng_percent(m->rng, 70))
        trips = LLVMBuildAdd(m->builder, small_number(m, type, 15),
                             random_constant_within(m, type, 1, MOST_TRIPS - 15), "");
    struct loop loop = counted_loop(m, join, trips);
    loop.is_guarded = !LLVMIsConstant(trips) && rng_percent(m->rng, 20);
    loop.is_tame = true;
    for (unsigned count = rng_below(m->rng, 2) + !writes; count > 0; count--) {
        LLVMTypeRef carried =
            rng_percent(m->rng, 60) ? sweep->source.element : storable_lane_type(m);
        loop_carry(m, &loop, any_value(m, carried), true);
    }
    loop_enter(m, &loop);
    withdraw_since(m, m->live->len - loop.count);
    sweep->position = offer(m, loop.values[0].phi);
    LLVMValueRef value = compute(m, sweep);
    if (rng_percent(m->rng, 8))
        loop_break_if(m, &loop,
                      compare_with_any(m, rng_percent(m->rng, 50) ? value : sweep->position));
    bool branches = rng_percent(m->rng, 25);
    if (branches)
        value = conditionally(m, sweep, value, writes && rng_percent(m->rng, 70));
    advance_recurrences(m, &loop, value);
    // A value from the round before is a first-order recurrence.
    struct carried *last = &loop.values[loop.count - 1];
    if (writes && loop.count > 1 && rng_percent(m->rng, 30)) {
        LLVMTypeRef lane = LLVMTypeOf(last->phi);
        last->next = convert_number(m, value, lane);
        value = build_operation(m, random_operation(m, BINARY, lane),
                                (LLVMValueRef[]){last->next, last->phi});
    }
    if (writes)
        write_to(m, sweep, value);
    if (writes && rng_percent(m->rng, ABS(sweep->target.stride) > 1 ? 60 : 15))
        write_to(m, sweep, compute(m, sweep));
    count_and_close(m, &loop);
}

static void build_nest(mutation *m, struct join *join, struct sweep *sweep, LLVMTypeRef type) {
    LLVMValueRef sizes[] = {int_constant(type, MOST_ROWS), int_constant(type, ROW_LENGTH)};
    for (unsigned i = 0; i < 2; i++)
        sizes[i] = rng_percent(m->rng, 40) ? opaque_constant(m, sizes[i]) : sizes[i];
    struct loop outer = counted_loop(m, join, sizes[0]);
    loop_enter(m, &outer);
    struct join between = {.block = new_block(m), .mark = m->live->len};
    struct loop inner = counted_loop(m, &between, sizes[1]);
    loop_enter(m, &inner);
    LLVMValueRef counters[] = {outer.values[0].phi, inner.values[0].phi};
    unsigned major = rng_percent(m->rng, 35);
    LLVMValueRef row = LLVMBuildMul(m->builder, counters[major], sizes[!major], "");
    sweep->position = LLVMBuildAdd(m->builder, row, counters[!major], "");
    ir_set_flags(row, FLAG_NSW | FLAG_NUW);
    ir_set_flags(sweep->position, FLAG_NSW | FLAG_NUW);
    write_to(m, sweep, compute(m, sweep));
    count_and_close(m, &inner);
    withdraw_since(m, between.mark);
    LLVMPositionBuilderAtEnd(m->builder, between.block);
    count_and_close(m, &outer);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const unsigned widths[] = {64, 64, 64, 64, 32, 32, 16, 8};
    struct join join = join_open(m, site);
    struct sweep sweep = {.source = draw_array(m, NULL)};
    bool nests = rng_percent(m->rng, 15), writes = nests || rng_percent(m->rng, 65);
    sweep.target = draw_array(m, &sweep.source);
    LLVMTypeRef type = int_type(m, RNG_PICK(m->rng, widths));
    if (nests)
        build_nest(m, &join, &sweep, type);
    else
        build_single(m, &join, &sweep, type, writes);
    join_close(m, &join);
    if (writes)
        observe_buffer(m, sweep.target.buffer);
    return true;
}

const struct mutator add_array_loop_mutator = {has_room, rewrite};
