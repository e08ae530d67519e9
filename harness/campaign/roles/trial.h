// One case's way through a campaign: checked, counted, and kept as a finding or a parent.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

// Ends the campaign if what it must keep cannot be written.
void try_case(struct shared_state *shared, coverage *probes, GBytes *source, uint64_t hash,
              enum origin origin);
