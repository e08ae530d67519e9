// The subset of features that one case draws on, and a campaign's steering.
#pragma once

#include "mutators/core/mutator.h"
#include "mutators/core/options.h"

struct swarm {
    uint64_t seed;
    GPtrArray *shunned; // The avoidances that hold for this case.
    GPtrArray *banned;  // One feature of each.
};

struct swarm swarm_draw(struct rng *rng, const struct mutate_options *options);
void swarm_clear(struct swarm *swarm);

// Whether a finished case has a shunned combination all the same, as from its parent.
bool swarm_shuns(const struct swarm *swarm, LLVMModuleRef module, const struct config *config);
bool swarm_shuns_features(const struct swarm *swarm, GStrv present);
