// What a worker does with one case: checks it, records any finding, and adds it to the corpus if it
// reached new blocks of LLVM.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

// Each of these ends the campaign if what it must keep cannot be written.

// Returns the number of new blocks that the case is credited with.
unsigned try_case(struct shared_state *shared, coverage *probes, GBytes *source, uint64_t hash,
                  enum origin origin);

// For a case from the fast lane, which never joins the corpus. Returns whether it is a finding.
bool try_suspect(struct shared_state *shared, coverage *probes, GBytes *source);

// For a function from the fast lane whose machine code is to be run. Nor does it join the corpus.
void try_with_driver(struct shared_state *shared, coverage *probes, GBytes *source);

void save_case(struct shared_state *shared, const char *path, GBytes *source);
