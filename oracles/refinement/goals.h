// What the inputs so far have made a function do, and how near they have come to what they have
// not.
#pragma once

#include "oracles/refinement/pair.h"

// For one op of the function.
struct goal {
    uint16_t outcomes[2]; // Classes of its result: in runs that were not defined, and that were.
    uint8_t distance;     // The least so far between two values that have not yet been equal.
    unsigned input;       // The kept input that came so near,
    uint64_t left, right; // and those values.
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

// One that has not been reached, or NULL if the draw finds none.
const struct goal *goals_pick(const struct goals *goals, struct rng *rng);

void goals_clear(struct goals *goals);
