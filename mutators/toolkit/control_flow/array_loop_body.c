#include "mutators/toolkit/control_flow/array_loop_body.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/idioms.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_ARMS = 3 };

LLVMTypeRef element_type(mutation *m) {
    if (!swarm_allows(m, "floating-point", 30) || rng_percent(m->rng, 55))
        return storable_lane_type(m);
    return (rng_percent(m->rng, 50) ? LLVMFloatTypeInContext : LLVMDoubleTypeInContext)(m->context);
}

void draw_arrays(mutation *m, struct array_loop *body, struct array model, unsigned positions) {
    for (unsigned i = 0; i < ARRAY_COUNT; i++) {
        bool repeats = i > 0 && rng_percent(m->rng, i == 1 ? 12 : 50);
        body->arrays[i] = repeats ? model : draw_array(m, &model, positions);
        model = body->arrays[i];
    }
}

LLVMTypeRef accumulator_type(mutation *m, const struct array_loop *body) {
    LLVMTypeRef element = body->arrays[1].element;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < (is_floating(element) ? 70 : 45))
        return element;
    if (roll < 85)
        return int_type(m, roll < 70 ? 32 : 64);
    return roll < 92 ? storable_lane_type(m) : random_int_type(m);
}

void begin_body(mutation *m, const struct array_loop *body, const struct loop *loop) {
    for (unsigned i = 0; i < loop->count; i++)
        g_ptr_array_remove(m->live, loop->values[i].phi);
    offer(m, body->cursor.position);
    for (unsigned i = 0; i < body->accumulator_count; i++) {
        if (body->accumulators[i].kind == COUNTS)
            offer(m, body->accumulators[i].value->phi);
    }
}

static LLVMValueRef read_either(mutation *m, const struct array_loop *body) {
    LLVMTypeRef element = body->arrays[1].element;
    LLVMValueRef test = test_element(m, body, body->cursor.position);
    LLVMValueRef first = address_near(m, &body->arrays[1], &body->cursor);
    LLVMValueRef second = address_near(m, &body->arrays[TARGET], &body->cursor);
    LLVMValueRef address = LLVMBuildSelect(m->builder, test, first, second, "");
    return load_number(m, element, address, ir_lane_bits(element) / 8);
}

static LLVMValueRef read_any(mutation *m, const struct array_loop *body) {
    if (body->arrays[1].element == body->arrays[TARGET].element && rng_percent(m->rng, 3))
        return read_either(m, body);
    unsigned index = rng_percent(m->rng, 12) ? TARGET : 1 + rng_percent(m->rng, 35);
    return read_array(m, &body->arrays[index], &body->cursor);
}

static LLVMValueRef combine(mutation *m, LLVMValueRef value, LLVMValueRef other) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef operands[] = {value, convert_number(m, other, type)};
    return build_operation(m, random_operation(m, BINARY, type), operands);
}

LLVMValueRef compute_element(mutation *m, const struct array_loop *body) {
    LLVMValueRef value =
        rng_percent(m->rng, 85) ? read_any(m, body) : any_value(m, body->arrays[1].element);
    if (is_integer(LLVMTypeOf(value)) && ir_lane_bits(LLVMTypeOf(value)) < 32 &&
        rng_percent(m->rng, 40))
        value = offer(m, convert_number(m, value, int_type(m, 32)));
    for (unsigned steps = rng_below(m->rng, 4); steps > 0; steps--) {
        LLVMTypeRef type = LLVMTypeOf(value);
        unsigned roll = rng_below(m->rng, 100);
        if (roll < 40)
            value = combine(m, value, roll < 10 ? body->cursor.position : read_any(m, body));
        else if (roll < 52)
            value = convert_number(m, value, storable_lane_type(m));
        else if (roll < 60)
            value = convert_number(m, test_element(m, body, value), type);
        else
            value = roll < 88 ? operate_on(m, COMPUTATIONS, value) : build_idiom(m, type, 0);
        offer(m, value);
    }
    return value;
}

LLVMValueRef test_element(mutation *m, const struct array_loop *body, LLVMValueRef value) {
    const struct cursor *cursor = &body->cursor;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25)
        return compare_with_any(m, value);
    LLVMValueRef sides[2];
    if (roll < 40) {
        sides[0] = cursor->position;
        sides[1] = random_constant_within(m, LLVMTypeOf(sides[0]), 0, (int)cursor->length);
    } else if (roll < 47) { // The same in every round.
        sides[0] = body->arrays[1].needle;
        sides[1] = random_constant(m, LLVMTypeOf(sides[0]));
    } else {
        sides[0] = roll < 70 ? value : read_array(m, &body->arrays[1], cursor);
        sides[1] = convert_number(m, body->arrays[1].needle, LLVMTypeOf(sides[0]));
    }
    return build_operation(m, random_operation(m, COMPARES, LLVMTypeOf(sides[0])), sides);
}

static void feed(mutation *m, const struct array_loop *body, const struct accumulator *accumulator,
                 LLVMValueRef value) {
    accumulate(m, accumulator, value, test_element(m, body, value), body->cursor.position);
}

static void branch_to_arms(mutation *m, const struct array_loop *body, LLVMValueRef value,
                           const LLVMBasicBlockRef *arms, unsigned count) {
    if (count == 2) {
        LLVMBuildCondBr(m->builder, test_element(m, body, value), arms[0], arms[1]);
        return;
    }
    LLVMTypeRef i8 = int_type(m, 8);
    value = build_binary(m, "and", convert_number(m, value, i8), int_constant(i8, 3));
    LLVMValueRef choice = LLVMBuildSwitch(m->builder, value, arms[0], count);
    for (unsigned i = 0; i < count; i++)
        LLVMAddCase(choice, int_constant(i8, i), arms[i ? i : rng_below(m->rng, count)]);
}

// The vectorizer turns the branches into masks. Returns what leaves them.
static LLVMValueRef conditionally(mutation *m, const struct array_loop *body, LLVMValueRef value,
                                  bool is_outermost) {
    unsigned count = rng_percent(m->rng, 10) ? MOST_ARMS : 2;
    LLVMBasicBlockRef rest = new_block(m), arms[MOST_ARMS];
    for (unsigned i = 0; i < count; i++)
        arms[i] = new_block(m);
    branch_to_arms(m, body, value, arms, count);
    const struct accumulator *sum = body->accumulators;
    bool sums = is_outermost && body->accumulator_count > 0 && sum->kind == FOLDS &&
                rng_percent(m->rng, 50);
    LLVMValueRef before = sums ? sum->value->next : NULL;
    LLVMValueRef after = sums ? new_phi(m, rest, LLVMTypeOf(before)) : NULL;
    LLVMValueRef result = new_phi(m, rest, LLVMTypeOf(value));
    unsigned mark = m->live->len;
    for (unsigned i = 0; i < count; i++) {
        LLVMPositionBuilderAtEnd(m->builder, arms[i]);
        bool is_empty = i == 1 && rng_percent(m->rng, 50);
        LLVMValueRef own = is_empty ? value : compute_element(m, body);
        if (is_outermost && rng_percent(m->rng, 12))
            own = conditionally(m, body, own, false);
        if (!is_empty && body->writes && rng_percent(m->rng, 65))
            write_array(m, &body->arrays[TARGET], &body->cursor, own);
        if (!is_empty && sums)
            feed(m, body, sum, own);
        own = convert_number(m, own, LLVMTypeOf(value));
        add_incoming(result, own, LLVMGetInsertBlock(m->builder));
        if (sums) {
            add_incoming(after, sum->value->next, LLVMGetInsertBlock(m->builder));
            sum->value->next = before;
        }
        LLVMBuildBr(m->builder, rest);
        withdraw_since(m, mark);
    }
    LLVMPositionBuilderAtEnd(m->builder, rest);
    if (sums)
        sum->value->next = after;
    return offer(m, result);
}

// The same random choices for each member of a group give the same operations on it.
static void write_members(mutation *m, struct array_loop *body) {
    unsigned members = ABS(body->arrays[TARGET].stride), mark = m->live->len;
    unsigned gaps = rng_percent(m->rng, 30) ? rng_next(m->rng) : 0;
    bool are_alike = rng_percent(m->rng, 65);
    const struct rng replay = *m->rng;
    for (unsigned i = 0; i < members; i++) {
        if (i > 0 && gaps >> i & 1)
            continue;
        *m->rng = are_alike ? replay : *m->rng;
        body->cursor.member = i;
        write_array(m, &body->arrays[TARGET], &body->cursor, compute_element(m, body));
        withdraw_since(m, mark);
    }
}

// What reads the value from the round before may come first, and must then be moved.
static LLVMValueRef delay(mutation *m, const struct array_loop *body, const struct accumulator *lag,
                          LLVMValueRef value) {
    LLVMValueRef old = lag->value->phi;
    if (rng_percent(m->rng, 40))
        old = operate_on(m, COMPUTATIONS, old);
    LLVMValueRef input = rng_percent(m->rng, 35) ? compute_element(m, body) : value;
    if (lag > body->accumulators && is_readable(lag - 1) && rng_percent(m->rng, 60))
        input = lag[-1].value->phi;
    feed(m, body, lag, input);
    return rng_percent(m->rng, 70) ? combine(m, value, old) : old;
}

void finish_body(mutation *m, struct array_loop *body, LLVMValueRef value) {
    const struct accumulator *end = body->accumulators + body->accumulator_count;
    LLVMValueRef result = value;
    for (const struct accumulator *it = body->accumulators; it < end; it++) {
        if (it->kind == RECURS)
            result = delay(m, body, it, rng_percent(m->rng, 70) ? value : result);
    }
    bool branches = rng_percent(m->rng, 28);
    if (branches)
        result = conditionally(m, body, result, true);
    for (const struct accumulator *it = body->accumulators; it < end; it++) {
        if (it->kind != RECURS && (it->value->next == it->value->phi || rng_percent(m->rng, 25)))
            feed(m, body, it, result);
        body->cursor.member++;
        while (it->kind == FOLDS && rng_percent(m->rng, 25))
            feed(m, body, it, compute_element(m, body));
        if (it->home)
            LLVMBuildStore(m->builder, it->value->next, it->home);
    }
    if (!body->writes)
        return;
    bool has_members = ABS(body->arrays[TARGET].stride) > 1 && rng_percent(m->rng, 75);
    if (rng_percent(m->rng, has_members ? 15 : branches ? 50 : 100))
        write_array(m, &body->arrays[TARGET], &body->cursor, result);
    if (has_members || rng_percent(m->rng, 8))
        write_members(m, body);
}

void observe_array_loop(mutation *m, const struct array_loop *body) {
    if (body->writes)
        observe_buffer(m, body->arrays[TARGET].buffer);
    for (unsigned i = 0; i < body->accumulator_count; i++) {
        const struct accumulator *it = &body->accumulators[i];
        if (it->home)
            observe(m, LLVMBuildLoad2(m->builder, LLVMTypeOf(it->value->phi), it->home, ""));
    }
}
