// A function's registers still hold the last value of each instruction after it has returned, so
// nothing needs to be recorded while it runs.
#include "oracles/refinement/goals.h"

#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/ops.h"

enum { LANES_SEEN = 4, PICK_ATTEMPTS = 8, UNSEEN = UINT8_MAX };

// Beside the ten classes of floats.
enum outcome {
    IS_ZERO = 1 << 0,
    IS_ONE = 1 << 1,
    IS_POSITIVE = 1 << 2,
    IS_GREATEST = 1 << 3,
    IS_LEAST = 1 << 4,
    IS_NEGATIVE = 1 << 5,
    IS_ALL_ONES = 1 << 6,
    IS_POISON = 1 << 10,
    MADE_POISON = 1 << 11,
    IS_OPEN = 1 << 12,
};

static unsigned outcome_of(const struct op *op, const struct type *type, const cell *lane) {
    if (lane->kind == CELL_POISON)
        return lane->tag == op->origin ? MADE_POISON : IS_POISON;
    if (type->format)
        return vm_float_classes(type->format, real_of(type, lane));
    if (lane->kind != CELL_FIXED)
        return IS_OPEN;
    const unsigned bits = word_bits(type, type->words - 1);
    const int64_t top = sign_extend(lane[type->words - 1].bits, bits);
    if (top >= -1 && top <= 1)
        return top < 0 ? IS_ALL_ONES : top ? IS_ONE : IS_ZERO;
    if (top > 0)
        return (uint64_t)top == low_bits(bits - 1) ? IS_GREATEST : IS_POSITIVE;
    return (uint64_t)~top == low_bits(bits - 1) ? IS_LEAST : IS_NEGATIVE;
}

static const cell *value_at(const struct side *side, slot where) {
    return cells_at((const char *)side->vm->stack, (const char *)side->site.direct->constants,
                    where);
}

// A comparison aims at equal operands, beside which both answers lie. Anything else aims at zero.
static bool values_to_equal(const struct side *side, const struct op *op, uint64_t values[2]) {
    const bool compares = op->run == op_icmp;
    const struct type *type = compares ? op->from : op->type;
    if (type->kind != TYPE_INTEGER && !compares)
        return false;
    const cell *left = value_at(side, compares ? op->in[0] : op->result);
    const cell *right = compares ? value_at(side, op->in[1]) : &(cell){0};
    if (type->words != 1 || type->bits == 1 || left->kind != right->kind ||
        (left->kind != CELL_FIXED && left->kind != CELL_ADDRESS))
        return false;
    values[0] = sign_extend(left->bits, type->bits);
    values[1] = sign_extend(right->bits, type->bits);
    return true;
}

static unsigned distance_between(uint64_t left, uint64_t right) {
    const uint64_t gap = MIN(left - right, right - left);
    const unsigned length = gap ? 64 - __builtin_clzll(gap) : 0;
    const unsigned differing = __builtin_popcountll(left ^ right);
    return 2 * MIN(length, differing) + MAX(length, differing) / 2;
}

static enum progress update_op(struct goal *goal, const struct side *side, const struct op *op,
                               unsigned input) {
    const struct type *type = op->type;
    if (!type || !type->lanes)
        return PROGRESS_NONE;
    unsigned outcomes = 0;
    const cell *result = value_at(side, op->result);
    for (unsigned i = 0; i < MIN(type->lanes, LANES_SEEN); i++)
        outcomes |= outcome_of(op, type->scalar, result + i * type->words);
    uint16_t *seen = &goal->outcomes[side->run.verdict == VERDICT_AGREE];
    enum progress progress =
        outcomes & ~(*seen | goal->outcomes[true]) ? PROGRESS_NEW : PROGRESS_NONE;
    *seen |= outcomes;

    uint64_t values[2];
    if (!goal->distance || !values_to_equal(side, op, values))
        return progress;
    // An input that reaches the goal but is not defined there is only nearly right.
    const unsigned distance =
        distance_between(values[0], values[1]) + (side->run.verdict != VERDICT_AGREE);
    if (distance >= goal->distance)
        return progress;
    *goal = (struct goal){
        {goal->outcomes[0], goal->outcomes[1]}, distance, input, values[0], values[1]};
    return MAX(progress, distance ? PROGRESS_NEARER : PROGRESS_NEW);
}

static unsigned count_reached_blocks(const struct machine *vm) {
    unsigned reached = 0;
    for (unsigned i = 0; i < vm->functions->len; i++) {
        const struct function *function = vm->functions->pdata[i];
        for (unsigned k = 0; k < function->block_count; k++)
            reached += function->blocks[k].count != 0;
    }
    return reached;
}

enum progress goals_update(struct goals *goals, const struct side *side, unsigned input) {
    const struct function *function = side->site.direct;
    if (!function->is_decoded)
        return PROGRESS_NONE;
    if (!goals->ops) {
        survey_ranges(&side->pair->survey, &side->site);
        goals->op_count = function->op_count;
        goals->ops = g_new0(struct goal, function->op_count);
        goals->block_counts = g_new0(uint64_t, function->block_count);
        for (unsigned i = 0; i < function->op_count; i++)
            goals->ops[i].distance = UNSEEN;
    }
    const unsigned reached = count_reached_blocks(side->vm);
    enum progress progress = reached > goals->blocks_reached ? PROGRESS_NEW : PROGRESS_NONE;
    goals->blocks_reached = reached;
    const struct op *const ops = function->blocks->first;
    for (unsigned i = 0; i < function->block_count; i++) {
        const struct block *block = &function->blocks[i];
        if (block->count == goals->block_counts[i])
            continue;
        goals->block_counts[i] = block->count;
        const struct op *end =
            i + 1 < function->block_count ? block[1].first : ops + function->op_count;
        for (const struct op *op = block->first; op < end; op++) {
            const enum progress made = update_op(&goals->ops[op - ops], side, op, input);
            progress = MAX(progress, made);
        }
    }
    return progress;
}

const struct goal *goals_pick(const struct goals *goals, struct rng *rng) {
    for (unsigned attempt = 0; goals->op_count && attempt < PICK_ATTEMPTS; attempt++) {
        const struct goal *goal = &goals->ops[rng_below(rng, goals->op_count)];
        if (goal->distance && goal->distance != UNSEEN)
            return goal;
    }
    return NULL;
}

void goals_clear(struct goals *goals) {
    g_free(goals->ops);
    g_free(goals->block_counts);
}
