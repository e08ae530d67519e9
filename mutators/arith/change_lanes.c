// Does a scalar expression in one lane of vectors, or a vector expression lane by lane.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/trees.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_SCALARS = 32, MOST_SPLIT_LANES = 8 };

static bool fits_a_lane(LLVMValueRef value) {
    return ir_lane_bits(LLVMTypeOf(value)) <= 64;
}

static unsigned arity_within_lanes(LLVMValueRef value) {
    unsigned arity = lanewise_arity(value);
    return arity && fits_a_lane(value) && fits_a_lane(LLVMGetOperand(value, 0)) ? arity : 0;
}

static LLVMValueRef insert_lane(mutation *m, LLVMValueRef vector, LLVMValueRef value,
                                unsigned lane) {
    return LLVMBuildInsertElement(m->builder, vector, value, int_constant(int_type(m, 64), lane),
                                  "");
}

static LLVMValueRef extract_lane(mutation *m, LLVMValueRef vector, unsigned lane) {
    return LLVMBuildExtractElement(m->builder, vector, int_constant(int_type(m, 64), lane), "");
}

struct widening {
    unsigned lanes;
    unsigned budget;
    bool only_one_counts; // The other lanes may be poison.
};

static LLVMValueRef widen_leaf(mutation *m, const struct widening *work, LLVMValueRef leaf,
                               unsigned lane) {
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(leaf), work->lanes);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < (LLVMIsConstant(leaf) ? 65 : 25))
        return build_shuffle(m, insert_lane(m, LLVMGetPoison(type), leaf, 0), NULL,
                             (int[MAX_LANES]){0}, work->lanes);
    if (work->only_one_counts && roll % 2)
        return insert_lane(m, LLVMGetPoison(type), leaf, lane);
    return insert_lane(m, (LLVMIsConstant(leaf) ? random_constant : any_value)(m, type), leaf,
                       lane);
}

// A vector that has `value` in `lane`.
static LLVMValueRef widen(mutation *m, struct widening *work, LLVMValueRef value, unsigned lane) {
    unsigned arity = work->budget > 0 ? arity_within_lanes(value) : 0;
    if (arity == 0)
        return widen_leaf(m, work, value, lane);
    work->budget--;
    int mask[MAX_LANES];
    random_mask(m, mask, work->lanes, work->lanes);
    bool moves = rng_percent(m->rng, 25);
    LLVMValueRef operands[MAX_ARITY];
    for (unsigned i = 0; i < arity; i++)
        operands[i] =
            widen(m, work, LLVMGetOperand(value, i), moves ? mask[lane] % work->lanes : lane);
    LLVMValueRef vector = rebuild_lanewise(m, value, operands);
    return moves ? build_shuffle(m, vector, vector, mask, work->lanes) : vector;
}

static LLVMValueRef in_a_lane(mutation *m, LLVMValueRef site) {
    LLVMTypeRef shape = random_vector_of(m, LLVMTypeOf(LLVMGetOperand(site, 0)));
    struct widening work = {MIN(ir_lane_count(shape), 16), rng_between(m->rng, 1, 6), false};
    work.only_one_counts = rng_percent(m->rng, 40);
    unsigned lane = rng_percent(m->rng, 30) ? 0 : rng_below(m->rng, work.lanes);
    LLVMValueRef vector = widen(m, &work, site, lane);
    if (!work.only_one_counts && rng_percent(m->rng, 75))
        observe(m, vector);
    return extract_lane(m, vector, lane);
}

static LLVMValueRef lane_of(mutation *m, LLVMValueRef value, unsigned lane, unsigned budget) {
    if (!ir_is_vector(LLVMTypeOf(value))) // A select's condition.
        return value;
    unsigned arity = budget > 0 ? lanewise_arity(value) : 0;
    if (arity == 0)
        return extract_lane(m, value, lane);
    LLVMValueRef operands[MAX_ARITY];
    for (unsigned i = 0; i < arity; i++)
        operands[i] = lane_of(m, LLVMGetOperand(value, i), lane, i ? budget / 4 : budget - 1);
    return rebuild_lanewise(m, value, operands);
}

static LLVMValueRef lane_by_lane(mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = LLVMTypeOf(site);
    unsigned lanes = ir_lane_count(type), budget = rng_between(m->rng, 1, MOST_SCALARS / 2 / lanes);
    unsigned first = rng_percent(m->rng, 25) ? rng_below(m->rng, lanes) : 0;
    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < lanes; i++) {
        unsigned lane = (first + i) % lanes;
        vector = insert_lane(m, vector, lane_of(m, site, lane, budget), lane);
    }
    return vector;
}

static bool applies(mutation *m, LLVMValueRef site) {
    return arity_within_lanes(site) && ir_lane_count(LLVMTypeOf(site)) <= MOST_SPLIT_LANES &&
           has_room(m, site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMReplaceAllUsesWith(site,
                           (ir_is_vector(LLVMTypeOf(site)) ? lane_by_lane : in_a_lane)(m, site));
    return true;
}

const struct mutator change_lanes_mutator = {applies, rewrite};
