// A burst is a series of batches (batch.h) that run in one forked and sandboxed child.
#pragma once

#include "harness/lane/batch.h"

struct burst {
    const struct lane_options *options;
    struct journal *journal;
    const struct plan *plans; // Their parents' configurations differ only in the passes.
    unsigned count;
    unsigned microseconds; // No batch starts after so much CPU time.

    bool traces;    // Run only the first plan, with trace_batch.
    unsigned first; // The mutant at which trace_batch starts.
};

// Runs the burst, which leaves its results in the journal. If the child died, the journal is not
// `finished`, and this returns a hash of where it died.
uint64_t run_burst(const struct burst *burst);
