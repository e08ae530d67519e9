// The same few scalar operations on each of several neighbouring values, with an odd one out here
// and there: what the SLP vectorizer and the store merger look for.
#include "mutators/arith/buffers.h"
#include "mutators/arith/expression.h"
#include "mutators/arith/operations.h"
#include "mutators/toolkit.h"

enum { MOST_LANES = 8 };

struct lanes {
    unsigned count;
    unsigned oddness; // The percentage of lanes that depart from the rest.
    LLVMValueRef values[MOST_LANES];
};

static LLVMValueRef lane_address(mutation *m, LLVMTypeRef type, struct buffer buffer,
                                 unsigned lane) {
    return element_address(m, type, buffer.start, int_constant(int_type(m, 64), lane));
}

static struct lanes load_lanes(mutation *m, struct lanes lanes, LLVMTypeRef type) {
    unsigned size = lane_bits(type) / 8, stride = rng_percent(m->rng, 12) ? 2 : 1;
    unsigned twist = rng_percent(m->rng, 25) ? rng_below(m->rng, lanes.count) : 0;
    LLVMTypeRef vector = LLVMVectorType(type, lanes.count);
    LLVMValueRef source = rng_percent(m->rng, 20) ? variable_value(m, vector) : NULL;
    struct buffer buffer = pick_buffer(m, type, size * lanes.count * stride);
    for (unsigned i = 0; i < lanes.count; i++) {
        unsigned lane = (i ^ twist) % lanes.count;
        if (rng_percent(m->rng, lanes.oddness))
            lanes.values[i] =
                i > 0 && rng_percent(m->rng, 50) ? lanes.values[i - 1] : any_value(m, type);
        else if (source)
            lanes.values[i] = LLVMBuildExtractElement(m->builder, source,
                                                      int_constant(int_type(m, 32), lane), "");
        else
            lanes.values[i] =
                load_number(m, type, lane_address(m, type, buffer, lane * stride), size);
    }
    return lanes;
}

static void convert_lanes(mutation *m, struct lanes *lanes, LLVMTypeRef type) {
    bool is_signed = rng_percent(m->rng, 50);
    for (unsigned i = 0; i < lanes->count; i++) {
        LLVMValueRef value = lanes->values[i];
        bool are_integers = is_integer(type) && is_integer(LLVMTypeOf(value));
        lanes->values[i] =
            are_integers ? LLVMBuildIntCast2(m->builder, value, type,
                                             is_signed ^ rng_percent(m->rng, lanes->oddness), "")
                         : convert_number(m, value, type);
    }
}

static void operate_on_lanes(mutation *m, struct lanes *lanes, const struct lanes *earlier) {
    LLVMTypeRef type = LLVMTypeOf(lanes->values[0]);
    const struct operation *usual = random_operation(m, COMPUTATIONS | COMPARES, type);
    const struct operation *alternate =
        rng_percent(m->rng, 25) ? random_operation(m, usual->group, type) : usual;
    struct lanes others = *earlier;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 20 && is_storable(type) && 64 % lane_bits(type) == 0)
        others = load_lanes(m, *lanes, type);
    else if (roll < 45)
        convert_lanes(m, &others, type);
    else
        for (unsigned i = 0; i < lanes->count; i++)
            others.values[i] = i > 0 && roll < 70 ? others.values[0] : partner_for(m, usual, type);

    for (unsigned i = 0; i < lanes->count; i++) {
        if (rng_percent(m->rng, lanes->oddness))
            continue;
        bool swaps = usual->arity > 1 && rng_percent(m->rng, lanes->oddness);
        LLVMValueRef own = lanes->values[i], other = others.values[i];
        LLVMValueRef operands[] = {swaps ? other : own, swaps ? own : other, others.values[0]};
        lanes->values[i] = build_operation(m, i % 2 ? alternate : usual, operands);
        if (usual->group & COMPARES)
            lanes->values[i] = roll % 2
                                   ? LLVMBuildSelect(m->builder, lanes->values[i], own, other, "")
                                   : convert_number(m, lanes->values[i], type);
    }
}

static void store_lanes(mutation *m, struct lanes *lanes) {
    LLVMTypeRef type = storable_lane_type(m);
    convert_lanes(m, lanes, type);
    struct buffer buffer = pick_buffer(m, type, lane_bits(type) / 8 * lanes->count);
    unsigned twist = rng_percent(m->rng, 20) ? rng_below(m->rng, lanes->count) : 0;
    for (unsigned i = 0; i < lanes->count; i++)
        store_number(m, lanes->values[i], lane_address(m, type, buffer, (i + twist) % lanes->count),
                     lane_bits(type) / 8);
    observe_buffer(m, buffer);
}

static LLVMValueRef reduce_lanes(mutation *m, struct lanes *lanes) {
    LLVMTypeRef type = LLVMTypeOf(lanes->values[0]);
    const struct operation *operation =
        random_operation(m, ARITHMETIC | BITWISE | EXTREMA | FLOAT_BINARY, type);
    const struct operation *test =
        rng_percent(m->rng, 25) ? random_operation(m, COMPARES, type) : NULL;
    bool is_and = rng_percent(m->rng, 50), is_lazy = rng_percent(m->rng, 50);
    LLVMValueRef total = NULL;
    for (unsigned i = 0; i < lanes->count + rng_below(m->rng, 3); i++) {
        LLVMValueRef value = lanes->values[i < lanes->count ? i : rng_below(m->rng, lanes->count)];
        if (test)
            value = build_operation(m, test, (LLVMValueRef[]){value, random_constant(m, type)});
        if (total)
            value = test ? join_conditions(m, is_and, is_lazy, total, value)
                         : build_operation(m, operation, (LLVMValueRef[]){total, value});
        total = value;
    }
    return total;
}

static LLVMValueRef gather_lanes(mutation *m, const struct lanes *lanes) {
    LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(lanes->values[0]), lanes->count));
    for (unsigned i = 0; i < lanes->count; i++)
        vector = LLVMBuildInsertElement(m->builder, vector, lanes->values[i],
                                        int_constant(int_type(m, 32), i), "");
    return vector;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static const unsigned counts[] = {2, 2, 3, 4, 4, 4, 4, 4, 6, 8, 8};
    static const unsigned oddnesses[] = {0, 0, 6, 15};
    struct lanes lanes = {.count = RNG_PICK(m->rng, counts)};
    lanes.oddness = RNG_PICK(m->rng, oddnesses);
    LLVMTypeRef type = storable_lane_type(m);
    lanes = load_lanes(m, lanes, type);
    struct lanes earlier = lanes;
    if (lane_bits(type) < 64 && rng_percent(m->rng, 50))
        convert_lanes(m, &lanes,
                      is_integer(type) ? int_type(m, MAX(lane_bits(type) * 2, 32))
                                       : wider_type(m, type));
    for (unsigned steps = rng_between(m->rng, 1, lanes.count > 4 ? 2 : 4); steps > 0; steps--) {
        struct lanes before = lanes;
        operate_on_lanes(m, &lanes, &earlier);
        earlier = rng_percent(m->rng, 50) ? before : earlier;
    }
    LLVMValueRef outsider = earlier.values[rng_below(m->rng, lanes.count)];
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 55)
        store_lanes(m, &lanes);
    else
        consume(m, roll < 85 ? reduce_lanes(m, &lanes) : gather_lanes(m, &lanes));
    if (rng_percent(m->rng, 35))
        consume(m, outsider);
    return true;
}

const struct mutator add_parallel_lanes_mutator = {has_room, rewrite};
