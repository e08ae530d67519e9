// Runs batches in a forked and sandboxed child, as a check runs a case.
#pragma once

#include "harness/lane/batch.h"

struct burst {
    const struct lane_options *options;
    struct journal *journal;
    const struct plan *plans; // Their parents' configurations differ only in the passes.
    unsigned count;
    unsigned microseconds; // No batch starts after so much CPU time.

    bool traces;    // Run the first plan with trace_batch,
    unsigned first; // from this mutant on.
};

// Fills the journal. Where that is not `finished`, returns a hash of where the child died.
uint64_t run_burst(const struct burst *burst);
