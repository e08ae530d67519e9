#include "harness/campaign/driver/weights.h"

#include <math.h>

// Evidence fades with rewards and not with time, because rewards grow rare as a campaign ages.
#define HALF_LIFE_IN_REWARDS 5000.0

// Early on nearly every mutant reaches something new, and only the amount tells them apart.
#define BLOCKS_PER_REWARD 32

// Each mutator starts with this many rewards at the mean rate, so that luck moves it little.
#define PRIOR_REWARDS 10.0

// The range is narrow because blocks are only a hint: the code that lowers statepoints or variadic
// calls is small and soon covered, yet rich in bugs.
#define LOWEST_SCALE 0.5
#define HIGHEST_SCALE 2.5

void weights_update(struct weights *weights, const struct mutator_yield *yields, unsigned count,
                    _Atomic double *scales) {
    double new_rewards = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t tried = yields[i].tried, rewards = yields[i].new_coverage +
                                                    yields[i].new_blocks / BLOCKS_PER_REWARD +
                                                    yields[i].findings;
        new_rewards += rewards - weights->mutators[i].rewards;
        weights->mutators[i].recent_tried += tried - weights->mutators[i].tried;
        weights->mutators[i].recent_rewards += rewards - weights->mutators[i].rewards;
        weights->mutators[i].tried = tried;
        weights->mutators[i].rewards = rewards;
    }

    // A resumed campaign's whole past arrives at once, and must not fade to nothing.
    double fading = exp2(-fmin(new_rewards / HALF_LIFE_IN_REWARDS, 2));
    double all_tried = 0, all_rewards = 0;
    for (unsigned i = 0; i < count; i++) {
        all_tried += weights->mutators[i].recent_tried *= fading;
        all_rewards += weights->mutators[i].recent_rewards *= fading;
    }
    for (unsigned i = 0; i < count && all_tried > 0; i++) {
        double expected = weights->mutators[i].recent_tried * all_rewards / all_tried;
        double scale =
            (weights->mutators[i].recent_rewards + PRIOR_REWARDS) / (expected + PRIOR_REWARDS);
        scales[i] = CLAMP(scale, LOWEST_SCALE, HIGHEST_SCALE);
    }
}
