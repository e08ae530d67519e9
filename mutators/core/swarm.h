// Swarm testing: each case may use only a random subset of the features, its swarm. A campaign also
// keeps out of it the features that lead to bugs it already has (struct avoidance).
#pragma once

#include "mutators/core/mutator.h"
#include "mutators/core/options.h"

struct swarm {
    uint64_t seed;
    GPtrArray *avoided; // The avoidances that hold for this case.
    GPtrArray *banned;  // One feature of each.
};

struct swarm swarm_draw(struct rng *rng, const struct mutate_options *options);
void swarm_clear(struct swarm *swarm);

// Whether a finished case has an avoided combination after all, which it may have inherited from
// its parent.
bool swarm_avoids(const struct swarm *swarm, LLVMModuleRef module, const struct config *config);
bool swarm_avoids_features(const struct swarm *swarm, GStrv present);
