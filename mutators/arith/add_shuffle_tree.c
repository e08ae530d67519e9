// Cuts a few vectors up, joins, reinterprets and shuffles the pieces, and computes a little on
// them. Shuffle combining looks through many such steps at once.
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_STEPS = 10, LEAST_BITS = 64, MOST_BITS = 512 };

struct pieces {
    unsigned count;
    LLVMValueRef vectors[MOST_STEPS + 1]; // Each of a power of two of bits and of lanes.
};

static LLVMValueRef slice(mutation *m, LLVMValueRef first, LLVMValueRef second, unsigned start,
                          unsigned lanes) {
    int mask[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int)(start + i);
    return build_shuffle(m, first, second, mask, lanes);
}

static LLVMValueRef new_source(mutation *m, LLVMTypeRef type) {
    unsigned size = total_bits(type) / 8;
    if (rng_percent(m->rng, 40))
        return variable_value(m, type);
    LLVMValueRef start = pick_buffer(m, ir_scalar_type(type), 2 * size).start;
    LLVMValueRef half = int_constant(int_type(m, 64), size / 2 * (int64_t)rng_below(m->rng, 3));
    return load_number(m, type, element_address(m, int_type(m, 8), start, half), size / 2);
}

// Mostly an earlier piece, cut or repeated to fit.
static LLVMValueRef companion(mutation *m, const struct pieces *pieces, LLVMTypeRef type) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 18)
        return roll < 10 ? LLVMConstNull(type) : random_constant(m, type);
    if (roll < 40)
        return new_source(m, type);
    LLVMValueRef piece = pieces->vectors[rng_below(m->rng, pieces->count)];
    while (total_bits(LLVMTypeOf(piece)) < total_bits(type))
        piece = slice(m, piece, piece, 0, 2 * ir_lane_count(LLVMTypeOf(piece)));
    unsigned parts = total_bits(LLVMTypeOf(piece)) / total_bits(type), lanes = ir_lane_count(type);
    piece = LLVMBuildBitCast(m->builder, piece, LLVMVectorType(ir_scalar_type(type), parts * lanes),
                             "");
    return parts > 1 ? slice(m, piece, NULL, lanes * rng_below(m->rng, parts), lanes) : piece;
}

static LLVMValueRef permute(mutation *m, LLVMValueRef first, LLVMValueRef second) {
    unsigned lanes = ir_lane_count(LLVMTypeOf(first));
    int mask[MAX_LANES];
    random_mask(m, mask, lanes, lanes);
    return build_shuffle(m, first, second, mask, lanes);
}

static LLVMValueRef compute(mutation *m, LLVMValueRef first, LLVMValueRef second) {
    LLVMTypeRef type = LLVMTypeOf(first);
    LLVMValueRef sides[] = {first, second};
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25)
        return operate_on(m, SHIFTS | BITWISE | INT_UNARY, first);
    if (roll < 75)
        return build_operation(m, random_operation(m, BINARY & ~DIVISIONS, type), sides);
    LLVMValueRef test = build_operation(m, random_operation(m, COMPARES, type), sides);
    return roll < 87 ? LLVMBuildSExt(m->builder, test, type, "")
                     : LLVMBuildSelect(m->builder, test, permute(m, second, first), first, "");
}

// Two halves that went the same way can be joined before that step instead.
static LLVMValueRef concatenate(mutation *m, const struct pieces *pieces, LLVMValueRef low) {
    LLVMTypeRef type = LLVMTypeOf(low);
    LLVMValueRef halves[] = {low, companion(m, pieces, type)}, others[2];
    unsigned roll = rng_below(m->rng, 100), swaps = rng_below(m->rng, 2);
    for (unsigned i = 0; i < 2; i++)
        others[i] = companion(m, pieces, type);
    const struct rng replay = *m->rng;
    for (unsigned i = 0; i < 2 && roll < 70; i++) {
        *m->rng = roll % 4 ? replay : *m->rng;
        halves[i] = (roll < 35 ? permute : compute)(m, halves[i], others[i]);
    }
    return slice(m, halves[swaps], halves[!swaps], 0, 2 * ir_lane_count(type));
}

static LLVMValueRef next_piece(mutation *m, const struct pieces *pieces) {
    LLVMValueRef piece = pieces->vectors[pieces->count - 1];
    LLVMTypeRef type = LLVMTypeOf(piece), lane = int_type(m, 8U << rng_below(m->rng, 4));
    unsigned roll = rng_below(m->rng, 100), lanes = ir_lane_count(type), bits = total_bits(type);
    if (roll < 16 && bits < MOST_BITS && (bits < 256 || roll < 5))
        return concatenate(m, pieces, piece);
    if (roll < 26 && bits > LEAST_BITS && lanes > 2 && (bits > 128 || roll < 19))
        return slice(m, piece, NULL, lanes / 2 * rng_below(m->rng, 2), lanes / 2);
    if (roll < 42 && bits > ir_lane_bits(lane))
        return LLVMBuildBitCast(m->builder, piece, LLVMVectorType(lane, bits / ir_lane_bits(lane)),
                                "");
    unsigned new_bits = lanes * ir_lane_bits(lane);
    if (roll < 52 && new_bits >= LEAST_BITS && new_bits <= MOST_BITS)
        return convert_number(m, piece, LLVMVectorType(lane, lanes));
    if (roll >= 95) {
        LLVMValueRef scalar = any_value(m, ir_scalar_type(type));
        LLVMValueRef index = int_constant(int_type(m, 32), rng_below(m->rng, lanes));
        return LLVMBuildInsertElement(m->builder, piece, scalar, index, "");
    }
    LLVMValueRef other = rng_percent(m->rng, 75) ? companion(m, pieces, type) : piece;
    return (roll < 82 ? permute : compute)(m, piece, other);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    unsigned bits = 128U << rng_below(m->rng, 2), lane = 8U << rng_below(m->rng, 4);
    struct pieces pieces = {1, {new_source(m, LLVMVectorType(int_type(m, lane), bits / lane))}};
    for (unsigned steps = rng_between(m->rng, 3, MOST_STEPS); steps > 0; steps--) {
        LLVMValueRef piece = next_piece(m, &pieces);
        pieces.vectors[pieces.count++] = piece;
    }
    consume(m, pieces.vectors[pieces.count - 1]);
    if (rng_percent(m->rng, 25))
        consume(m, pieces.vectors[rng_below(m->rng, pieces.count)]);
    return true;
}

const struct mutator add_shuffle_tree_mutator = {has_room, rewrite};
