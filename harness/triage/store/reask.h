// Keeps what the store says about the baseline true when a campaign changes its LLVMs.
#pragma once

#include "harness/triage/store/store.h"

// Notes in the answer which two builds it compares: the chosen baseline and the loaded LLVM.
struct baseline_answer stamped(struct baseline_answer answer);

// Asks the chosen baseline about each of these entries that another one has answered for. Nothing
// is saved.
void reask_buckets(const store *findings, GPtrArray *buckets);
void reask_samples(const store *findings, const char *queue, GPtrArray *samples);
