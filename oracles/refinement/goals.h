// Guides the input search. It records which outcomes each operation of a function has had, and how
// near each comparison has come to finding its two values equal.
#pragma once

#include "oracles/refinement/pair.h"

// The record of one operation.
struct goal {
    // The classes of result that it has had: [0] in runs that were not defined, and [1] in runs
    // that were.
    uint16_t outcomes[2];
    // The smallest distance so far between its two values. 0 once they were equal.
    uint8_t distance;
    unsigned input;       // The kept input that came that near.
    uint64_t left, right; // The two values on that input.
};

struct goals {
    struct goal *ops;
    unsigned op_count;
    uint64_t *block_counts;
    unsigned blocks_reached; // In every function that has run.
};

enum progress { PROGRESS_NONE, PROGRESS_NEARER, PROGRESS_NEW };

// Looks at the run that has just ended. If it made progress, the caller keeps its input under the
// number `input`.
enum progress goals_update(struct goals *goals, const struct side *side, unsigned input);

// Picks a goal whose values have not been equal yet. Returns NULL if a few draws find none.
const struct goal *goals_pick(const struct goals *goals, struct rng *rng);

void goals_clear(struct goals *goals);
