// What a worker does with one case: checks it, records any finding, and adds it to the corpus if it
// reached new blocks of LLVM.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

// Ends the campaign if what it must keep cannot be written.
void try_case(struct shared_state *shared, coverage *probes, GBytes *source, uint64_t hash,
              enum origin origin);
