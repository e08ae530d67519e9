// A loop over arrays that may overlap: what the loop vectorizer, dependence analysis, strength
// reduction and idiom recognition work on. The code before the site may become part of its body.
#include "mutators/toolkit/control_flow/array_loop_body.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/trees.h"
#include "mutators/toolkit/toolkit.h"

// In the interpreter's steps, over all calls. Wide and interleaved bodies run only in long loops.
enum { STEP_BUDGET = 12000, STEPS_A_ROUND = 20, LEAST_LENGTH = 10, MOST_ADOPTED = 10 };

// The positions that the loop visits, from `first` to `last`.
struct course {
    LLVMValueRef first, last;
    int step;
    LLVMValueRef bias; // The counter less the position.
    bool steps_first;  // The position comes from the counter's next value.
    struct carried *counter;
};

static LLVMValueRef add(mutation *m, LLVMValueRef value, int term) {
    return term ? LLVMBuildAdd(m->builder, value, int_constant(LLVMTypeOf(value), term), "")
                : value;
}

static struct course draw_course(mutation *m, unsigned length, bool is_plain) {
    static const unsigned widths[] = {64, 64, 64, 64, 32, 32, 32, 16, 8};
    static const int steps[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, 2, 3};
    LLVMTypeRef type = int_type(m, RNG_PICK(m->rng, widths));
    unsigned roll = rng_below(m->rng, is_plain ? 85 : 100),
             top = (ir_lane_bits(type) == 8 ? MIN(length, 120) : length) - 1;
    LLVMValueRef low = roll < 65   ? LLVMConstNull(type)
                       : roll < 85 ? random_constant_within(m, type, 1, 3)
                                   : small_number(m, type, 3);
    unsigned mask = (1U << g_bit_nth_msf(top - 3, -1)) - 1;
    LLVMValueRef high;
    roll = rng_below(m->rng, is_plain ? 35 : 100);
    if (roll < 15) // Around a whole number of vectors.
        high = add(m, low, (int)(mask >> rng_below(m->rng, 2)) + (roll < 4) - (roll > 11));
    else if (roll < 30)
        high = random_constant_within(m, type, 3, (int)top);
    else if (roll < 45)
        high = LLVMBuildAdd(m->builder, low, small_number(m, type, mask), "");
    else
        high = LLVMBuildSub(m->builder, int_constant(type, top),
                            small_number(m, type, MIN(mask, 15)), "");
    int step = is_plain ? 1 : RNG_PICK(m->rng, steps);
    struct course course = {
        .first = step > 0 ? low : high, .last = step > 0 ? high : low, .step = step};
    course.steps_first = rng_percent(m->rng, step < 0 ? 40 : 8);
    course.bias = ABS(step) == 1 && rng_percent(m->rng, 10) ? any_value(m, type) : NULL;
    return course;
}

static LLVMValueRef counter_at(mutation *m, const struct course *course, LLVMValueRef position,
                               int steps_on) {
    position = add(m, position, (steps_on - course->steps_first) * course->step);
    return course->bias ? LLVMBuildAdd(m->builder, position, course->bias, "") : position;
}

static void carry_walker(mutation *m, struct loop *loop, const struct course *course,
                         struct array *array) {
    array->walker = loop_carry(m, loop, address_at(m, array, course->first), false);
}

static void end_by_pointer(mutation *m, struct loop *loop, const struct course *course,
                           struct array *array) {
    carry_walker(m, loop, course, array);
    loop->limit = address_at(m, array, add(m, course->last, loop->tests_next * course->step));
    loop->predicate = rng_percent(m->rng, 65)            ? LLVMIntNE
                      : array->stride * course->step > 0 ? LLVMIntULT
                                                         : LLVMIntUGT;
}

static void end_by_counter(mutation *m, struct loop *loop, const struct course *course) {
    bool rises = course->step > 0;
    bool goes_negative = rises ? course->steps_first : loop->tests_next && !course->steps_first;
    loop->limit = counter_at(m, course, course->last, loop->tests_next);
    unsigned roll = rng_below(m->rng, 100);
    if (course->bias || (roll < 40 && ABS(course->step) == 1)) {
        loop->predicate = LLVMIntNE;
    } else if (roll < 65 && !goes_negative) {
        loop->predicate = rises ? LLVMIntULT : LLVMIntUGT;
    } else if (roll < 90) {
        loop->predicate = rises ? LLVMIntSLT : LLVMIntSGT;
    } else {
        loop->predicate = rises ? LLVMIntSLE : LLVMIntSGE;
        loop->limit = add(m, loop->limit, rises ? -1 : 1);
    }
    if (!course->bias && !goes_negative && rng_percent(m->rng, 12))
        loop->limit = convert_number(m, loop->limit, int_type(m, 64));
}

static void carry_values(mutation *m, struct loop *loop, struct course *course,
                         struct array_loop *body, unsigned accumulators) {
    bool walks = rng_percent(m->rng, 25);
    if (walks && ABS(course->step) == 1 && !body->arrays[1].scale && rng_percent(m->rng, 60))
        end_by_pointer(m, loop, course, &body->arrays[1]);
    else
        end_by_counter(m, loop, course);
    LLVMValueRef start = counter_at(m, course, course->first, 0);
    course->counter = loop_carry(m, loop, start, rng_percent(m->rng, 20));
    for (struct array *it = body->arrays; walks && it < body->arrays + ARRAY_COUNT; it++) {
        if (!it->walker && rng_percent(m->rng, 50))
            carry_walker(m, loop, course, it);
    }
    for (unsigned i = 0; i < accumulators; i++) {
        LLVMTypeRef type = accumulator_type(m, body);
        start = rng_percent(m->rng, 40) ? random_constant(m, type) : variable_value(m, type);
        body->accumulators[body->accumulator_count++] = new_accumulator(m, loop, start);
    }
}

// Returns the position.
static LLVMValueRef advance(mutation *m, const struct course *course,
                            const struct array_loop *body) {
    struct carried *counter = course->counter;
    counter->next = add(m, counter->phi, course->step);
    if (!course->bias && rng_percent(m->rng, 70))
        ir_set_flags(counter->next,
                     FLAG_NSW | (course->step > 0 && !course->steps_first ? FLAG_NUW : 0));
    for (const struct array *it = body->arrays; it < body->arrays + ARRAY_COUNT; it++) {
        LLVMValueRef step = int_constant(int_type(m, 64), (int64_t)it->stride * course->step);
        if (it->walker && it->scale)
            step = LLVMBuildMul(m->builder, it->scale, step, "");
        if (it->walker)
            it->walker->next = element_address(m, it->element, it->walker->phi, step);
    }
    LLVMValueRef position = course->steps_first ? counter->next : counter->phi;
    return course->bias ? LLVMBuildSub(m->builder, position, course->bias, "") : position;
}

// The scalar operations just before the site, last first. The place moves before them.
static GPtrArray *adoptable(mutation *m, LLVMValueRef site) {
    GPtrArray *code = g_ptr_array_new();
    for (LLVMValueRef it = LLVMGetPreviousInstruction(site);
         it && lanewise_arity(it) && !ir_is_vector(LLVMTypeOf(it)) && code->len < MOST_ADOPTED;
         it = LLVMGetPreviousInstruction(it)) {
        g_ptr_array_add(code, it);
        place_before(m, it);
    }
    return code;
}

// Its users now get the values of the last round. Returns one of them.
static LLVMValueRef adopt(mutation *m, const GPtrArray *code, LLVMValueRef element) {
    LLVMValueRef result = element;
    for (unsigned i = code->len; i-- > 0;) {
        LLVMValueRef instruction = code->pdata[i];
        int index = pick_operand(m, instruction);
        LLVMValueRef old = index < 0 ? NULL : LLVMGetOperand(instruction, index);
        if (old && !g_ptr_array_find((GPtrArray *)code, old, NULL) && rng_percent(m->rng, 60))
            LLVMSetOperand(instruction, index, convert_number(m, element, LLVMTypeOf(old)));
        ir_move_to(instruction, m->builder);
        result = was_defined(m, instruction) ? instruction : result;
    }
    return result;
}

static void plan_arrays(mutation *m, struct array_loop *body, uint64_t entries, bool searches) {
    static const int strides[] = {1, 1,  1, 1, 1, 1,  1, 1, 1,          1,
                                  1, -1, 2, 2, 2, -2, 3, 4, MOST_STRIDE};
    static const unsigned lengths[] = {12, 20, 24, 40, 40, 40, 72, 72, 140};
    struct array model = {.element = element_type(m)};
    model.is_plain = rng_percent(m->rng, searches ? 90 : 10);
    model.stride = model.is_plain ? 1 : RNG_PICK(m->rng, strides);
    unsigned cost = STEPS_A_ROUND + ABS(model.stride) * (4 + ir_lane_bits(model.element) / 8);
    unsigned length = RNG_PICK(m->rng, lengths);
    length = MIN(MIN(length, 160U / ABS(model.stride)), STEP_BUDGET / cost / MAX(entries, 1));
    body->cursor.length = MAX(length, LEAST_LENGTH);
    draw_arrays(m, body, model, body->cursor.length);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    uint64_t entries = times_entered(m, LLVMGetInstructionParent(site));
    g_autoptr(GPtrArray) code = rng_percent(m->rng, 20) ? adoptable(m, site) : g_ptr_array_new();
    withdraw_all_but_lanes(m);
    struct join join = join_open(m, site);
    bool searches = rng_percent(m->rng, 12), breaks = searches || rng_percent(m->rng, 8);
    struct array_loop body = {.writes = rng_percent(m->rng, searches ? 20 : 60)};
    plan_arrays(m, &body, entries, searches);
    struct course course = draw_course(m, body.cursor.length, searches && rng_percent(m->rng, 75));
    struct loop loop = {.join = &join, .breaks = breaks, .is_tame = true};
    loop.tests_first = code->len == 0 && rng_percent(m->rng, 6);
    loop.tests_next = loop.tests_first || rng_percent(m->rng, 80);
    loop.is_guarded = code->len == 0 && !loop.tests_first && rng_percent(m->rng, 15);
    unsigned accumulators = searches ? 0 : rng_percent(m->rng, 35) + !body.writes;
    carry_values(m, &loop, &course, &body,
                 accumulators + (accumulators == 1 && rng_percent(m->rng, 15)));

    loop_enter(m, &loop);
    body.cursor.position = advance(m, &course, &body);
    begin_body(m, &body, &loop);
    LLVMValueRef value = adopt(m, code, compute_element(m, &body));
    if (breaks && searches) {
        loop_break_if(m, &loop, test_element(m, &body, value));
    } else if (breaks) { // At a position that the vectorizer can work out.
        LLVMTypeRef type = LLVMTypeOf(body.cursor.position);
        LLVMValueRef stop =
            opaque_constant(m, random_constant_within(m, type, 0, (int)body.cursor.length));
        ir_move_before(stop, LLVMGetBasicBlockTerminator(LLVMGetPreviousBasicBlock(loop.header)));
        loop_break_if(m, &loop, build_binary(m, "eq", body.cursor.position, stop));
    }
    if (!searches || body.writes)
        finish_body(m, &body, value);
    loop_close(m, &loop);
    join_close(m, &join);

    // What comes before the first exit is also known after the loop.
    bool always_runs = !loop.is_guarded && !loop.tests_first;
    if (always_runs && rng_percent(m->rng, searches ? 60 : 25))
        consume(m, value);
    if (always_runs && rng_percent(m->rng, searches ? 90 : 5))
        consume(m, body.cursor.position);
    const struct array *walked = &body.arrays[rng_below(m->rng, ARRAY_COUNT)];
    if (always_runs && walked->walker) {
        LLVMValueRef end = rng_percent(m->rng, 50) ? walked->walker->phi : walked->walker->next;
        consume(m, LLVMBuildPtrDiff2(m->builder, int_type(m, 8), end, walked->base, ""));
    }
    observe_array_loop(m, &body);
    return true;
}

const struct mutator add_array_loop_mutator = {has_room, rewrite};
