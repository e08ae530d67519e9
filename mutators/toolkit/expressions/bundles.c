// Where bundles come from, and where they end.
#include "mutators/toolkit/expressions/bundles.h"

#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_SLIDE = 7 };

struct forest new_forest(mutation *m) {
    static const unsigned widths[] = {2, 2, 2, 2, 3, 4, 4, 4, 4, 4, 4, 4, 5, 6, 7, 8, 8, 8, 12, 16};
    static const unsigned odd_lane_percents[] = {0, 5, 12, 12, 25, 40};
    struct forest forest = {.width = RNG_PICK(m->rng, widths)};
    forest.odd_lane_percent = RNG_PICK(m->rng, odd_lane_percents);
    return forest;
}

void add_bundle(mutation *m, struct forest *forest, struct bundle bundle) {
    if (forest->count == MOST_BUNDLES) {
        forest->count--;
        forest->bundles[rng_below(m->rng, forest->count)] = forest->bundles[forest->count];
    }
    forest->bundles[forest->count++] = bundle;
}

struct bundle newest_bundle(const struct forest *forest) {
    return forest->bundles[forest->count - 1];
}

LLVMTypeRef bundle_type(struct bundle bundle) {
    return LLVMTypeOf(bundle.lanes[0]);
}

bool is_odd_lane(mutation *m, const struct forest *forest) {
    return rng_percent(m->rng, forest->odd_lane_percent);
}

static bool packs_in_memory(LLVMTypeRef type) {
    return is_storable(type) && 256 % total_bits(type) == 0;
}

// Mostly 0, 1, 2 and so on. No index reaches twice the width.
static void draw_order(mutation *m, const struct forest *forest, int *order, unsigned percent) {
    for (unsigned i = 0; i < forest->width; i++)
        order[i] = (int)i;
    if (!rng_percent(m->rng, percent))
        return;
    if (rng_percent(m->rng, 50)) {
        random_mask(m, order, forest->width, forest->width);
        return;
    }
    for (unsigned i = 1; i < forest->width; i++) {
        unsigned other = rng_below(m->rng, i + 1);
        order[i] = order[other];
        order[other] = (int)i;
    }
}

static LLVMValueRef lane_address(mutation *m, LLVMTypeRef type, LLVMValueRef start, unsigned lane) {
    return lane ? element_address(m, type, start, int_constant(int_type(m, 64), lane)) : start;
}

// A window that slides with the input sees other data on each call.
static struct bundle loaded_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type) {
    static const unsigned strides[] = {1, 1, 1, 1, 1, 1, 1, 1, 2, 3};
    unsigned stride = RNG_PICK(m->rng, strides), size = total_bits(type) / 8;
    int order[MOST_BUNDLED];
    draw_order(m, forest, order, 35);
    unsigned room = size * (2 * forest->width * stride + MOST_SLIDE);
    LLVMValueRef start = pick_buffer(m, ir_scalar_type(type), room).start;
    if (forest->width <= 8 && rng_percent(m->rng, 45)) {
        LLVMTypeRef i64 = int_type(m, 64);
        LLVMValueRef slide = variable_value(m, i64);
        start = element_address(m, type, start,
                                build_binary(m, "and", slide, int_constant(i64, MOST_SLIDE)));
    } else if (rng_percent(m->rng, 40)) {
        start = lane_address(m, type, start, rng_between(m->rng, 1, MOST_SLIDE));
    }
    struct bundle bundle = {0};
    for (unsigned i = 0; i < forest->width; i++)
        bundle.lanes[i] = load_number(m, type, lane_address(m, type, start, order[i] * stride),
                                      ir_lane_bits(type) / 8);
    return bundle;
}

static struct bundle extracted_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type) {
    LLVMValueRef sources[2];
    for (unsigned i = 0; i < 2; i++) {
        unsigned lanes = rng_percent(m->rng, 65) ? forest->width : 2U << rng_below(m->rng, 4);
        sources[i] = variable_value(m, LLVMVectorType(type, lanes));
    }
    int order[MOST_BUNDLED];
    draw_order(m, forest, order, 55);
    struct bundle bundle = {0};
    unsigned first_lanes = ir_lane_count(LLVMTypeOf(sources[0]));
    for (unsigned i = 0; i < forest->width; i++) {
        LLVMValueRef source = sources[order[i] / first_lanes % 2];
        LLVMValueRef lane =
            int_constant(int_type(m, 32), order[i] % ir_lane_count(LLVMTypeOf(source)));
        bundle.lanes[i] = LLVMBuildExtractElement(m->builder, source, lane, "");
    }
    return bundle;
}

struct bundle fresh_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type) {
    unsigned roll = rng_below(m->rng, 100);
    bool loads = roll < 55 && packs_in_memory(type);
    bool extracts = roll >= 82 && !ir_is_vector(type) && ir_lane_bits(type) <= 64;
    struct bundle bundle = {0};
    if (loads || extracts)
        bundle = (loads ? loaded_bundle : extracted_bundle)(m, forest, type);
    for (unsigned i = 0; i < forest->width; i++) {
        if (!bundle.lanes[i] || (is_odd_lane(m, forest) && rng_percent(m->rng, 60)))
            bundle.lanes[i] = i > 0 && rng_percent(m->rng, 20) ? bundle.lanes[rng_below(m->rng, i)]
                                                               : any_value(m, type);
    }
    return bundle;
}

struct bundle convert_bundle(mutation *m, const struct forest *forest, struct bundle bundle,
                             LLVMTypeRef type) {
    LLVMTypeRef from = bundle_type(bundle);
    bool is_signed = rng_percent(m->rng, 50), mixes = rng_percent(m->rng, 40);
    const struct rng replay = *m->rng;
    for (unsigned i = 0; i < forest->width; i++) {
        if (is_integral(from) && is_integral(type) && ir_lane_count(from) == ir_lane_count(type)) {
            bool flips = mixes && is_odd_lane(m, forest);
            bundle.lanes[i] =
                LLVMBuildIntCast2(m->builder, bundle.lanes[i], type, is_signed ^ flips, "");
        } else {
            *m->rng = mixes ? *m->rng : replay;
            bundle.lanes[i] = convert_number(m, bundle.lanes[i], type);
        }
    }
    return bundle;
}

static struct bundle pick_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type) {
    struct bundle bundle = forest->bundles[rng_below(m->rng, forest->count)];
    for (unsigned tries = 0; tries < 3 && bundle_type(bundle) != type; tries++)
        bundle = forest->bundles[rng_below(m->rng, forest->count)];
    return convert_bundle(m, forest, bundle, type);
}

struct bundle earlier_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type) {
    struct bundle sources[2], bundle = {0};
    for (unsigned i = 0; i < 2; i++)
        sources[i] = pick_bundle(m, forest, type);
    int order[MOST_BUNDLED];
    draw_order(m, forest, order, 55);
    for (unsigned i = 0; i < forest->width; i++)
        bundle.lanes[i] = sources[order[i] / forest->width].lanes[order[i] % forest->width];
    return bundle;
}

static void store_bundle(mutation *m, const struct forest *forest, struct bundle bundle) {
    LLVMTypeRef type = bundle_type(bundle);
    if (!packs_in_memory(type) || rng_percent(m->rng, 30))
        type = shaped_like(type, storable_lane_type(m));
    if (!packs_in_memory(type))
        type = int_type(m, 32);
    bundle = convert_bundle(m, forest, bundle, type);
    int order[MOST_BUNDLED];
    draw_order(m, forest, order, 25);
    struct buffer buffer =
        pick_buffer(m, ir_scalar_type(type), total_bits(type) / 4 * forest->width);
    for (unsigned i = 0; i < forest->width; i++)
        store_number(m, bundle.lanes[i], lane_address(m, type, buffer.start, order[i]),
                     ir_lane_bits(type) / 8);
    observe_buffer(m, buffer);
}

// Some scalars count several times, and some come from outside the bundle.
static unsigned draw_terms(mutation *m, const struct forest *forest, struct bundle bundle,
                           LLVMValueRef *terms) {
    unsigned count = forest->width, roll = rng_below(m->rng, 100);
    LLVMTypeRef type = bundle_type(bundle);
    struct bundle more = roll < 35 ? earlier_bundle(m, forest, type) : bundle;
    for (unsigned i = 0; i < forest->width; i++)
        terms[i] = bundle.lanes[i];
    unsigned extra = roll < 65 ? rng_between(m->rng, 1, forest->width) : 0;
    for (unsigned i = 0; i < MAX(extra, forest->width < 4 ? 2 : 0); i++)
        terms[count++] = is_odd_lane(m, forest)
                             ? any_value(m, type)
                             : more.lanes[roll % 2 ? i : rng_below(m->rng, forest->width)];
    return count;
}

static LLVMValueRef reduce_bundle(mutation *m, const struct forest *forest, struct bundle bundle) {
    LLVMValueRef terms[2 * MOST_BUNDLED];
    unsigned count = draw_terms(m, forest, bundle, terms);
    LLVMTypeRef type = bundle_type(bundle);
    const struct operation *operation =
        random_operation(m, ARITHMETIC | BITWISE | EXTREMA | FLOAT_EXTREMA, type);
    if (operation->opcode == LLVMSub && rng_percent(m->rng, 70))
        operation = operation_named("add");
    const struct operation *order =
        rng_percent(m->rng, 12) ? random_operation(m, COMPARES, type) : NULL;
    bool is_logical = ir_lane_bits(type) == 1 && rng_percent(m->rng, 70);
    bool is_and = rng_percent(m->rng, 50), is_chain = rng_percent(m->rng, 60);
    unsigned lazy_percent = 50 * rng_below(m->rng, 3);
    for (; count > 1; count--) {
        unsigned at = is_chain ? 0 : rng_below(m->rng, count - 1), swaps = is_odd_lane(m, forest);
        LLVMValueRef pair[] = {terms[at + swaps], terms[at + !swaps]};
        if (is_logical)
            terms[at] =
                join_conditions(m, is_and, rng_percent(m->rng, lazy_percent), pair[0], pair[1]);
        else if (order)
            terms[at] =
                LLVMBuildSelect(m->builder, build_operation(m, order, pair), pair[0], pair[1], "");
        else
            terms[at] = build_operation(m, operation, pair);
        for (unsigned i = at + 1; i + 1 < count; i++)
            terms[i] = terms[i + 1];
    }
    unsigned roll = rng_below(m->rng, 100);
    if (roll >= 30)
        return terms[0];
    return convert_number(m, terms[0], (roll < 15 ? narrower_type : wider_type)(m, type));
}

static LLVMValueRef gather_bundle(mutation *m, const struct forest *forest, struct bundle bundle) {
    LLVMTypeRef type = bundle_type(bundle);
    bool is_part = rng_percent(m->rng, 30);
    type = LLVMVectorType(type, forest->width * (is_part && forest->width <= 8 ? 2 : 1));
    LLVMValueRef vector = is_part ? any_value(m, type) : LLVMGetPoison(type);
    int order[MOST_BUNDLED];
    draw_order(m, forest, order, is_part ? 70 : 0);
    for (unsigned i = 0; i < forest->width; i++) {
        LLVMValueRef lane = int_constant(int_type(m, 32), order[i] % ir_lane_count(type));
        vector = LLVMBuildInsertElement(m->builder, vector, bundle.lanes[i], lane, "");
    }
    return vector;
}

static void consume_bundle(mutation *m, const struct forest *forest, struct bundle bundle) {
    LLVMTypeRef type = bundle_type(bundle);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < (ir_lane_bits(type) == 1 ? 15 : 42))
        store_bundle(m, forest, bundle);
    else if (roll < 84 || ir_is_vector(type) || ir_lane_bits(type) > 64)
        consume(m, reduce_bundle(m, forest, bundle));
    else
        consume(m, gather_bundle(m, forest, bundle));
}

void consume_forest(mutation *m, const struct forest *forest) {
    consume_bundle(m, forest, newest_bundle(forest));
    if (forest->width <= 8 && rng_percent(m->rng, 25)) {
        LLVMTypeRef type = bundle_type(forest->bundles[rng_below(m->rng, forest->count)]);
        consume_bundle(m, forest, earlier_bundle(m, forest, type));
    }
    while (rng_percent(m->rng, 40)) {
        const struct bundle *bundle = &forest->bundles[rng_below(m->rng, forest->count)];
        consume(m, bundle->lanes[rng_below(m->rng, forest->width)]);
    }
}
