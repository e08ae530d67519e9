// Gives more of the work to the mutators that have lately paid.
#pragma once

#include "harness/campaign/tally.h"

// Starts zeroed.
struct weights {
    struct {
        uint64_t tried, rewards; // The tally at the last update.
        double recent_tried, recent_rewards;
    } mutators[MUTATOR_LIMIT];
};

// Sets a factor for each of `count` mutators. A reward is new coverage or a finding.
void weights_update(struct weights *weights, const struct mutator_yield *yields, unsigned count,
                    _Atomic double *scales);
