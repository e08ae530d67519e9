// What a worker does with one case: checks it, records any finding, and adds it to the corpus if it
// reached new blocks of LLVM.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

// Each of these ends the campaign if what it must keep cannot be written.

// Returns the number of new blocks that the case is credited with.
unsigned try_case(struct shared_state *shared, coverage *probes, GBytes *source, uint64_t hash,
                  enum origin origin);

// Checks a case that failed in the fast lane, and returns whether it is a finding. It never joins
// the corpus.
bool try_suspect(struct shared_state *shared, coverage *probes, GBytes *source);

// Gives a function from the fast lane a driver, and runs its machine code. It never joins the
// corpus either.
void try_with_driver(struct shared_state *shared, coverage *probes, GBytes *source);

void save_case(struct shared_state *shared, const char *path, GBytes *source);
