// One batch, in the child of a burst: mutants of one parent go through the passes in one module.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/lane/journal.h"
#include "oracles/check/compiler.h"

struct lane_options {
    uint64_t seed;
    bool feedback;      // Whether mutants become parents.
    coverage *probes;   // May be NULL.
    const char *passes; // In place of the parents' own and of drawn ones; may be NULL.
    bool keeps_passes;  // A parent that has passes of its own never gets others.
    bool is_bare;       // For the benchmark: only copy each parent and run the passes.

    // Called in the child with what the passes made, which it may edit. Tests plant faults with it.
    void (*on_optimized)(LLVMModuleRef module, void *context);
    void *context;
};

// All that a batch depends on, so that it can be made again after a crash.
struct plan {
    GBytes *parent, *donor; // The second may be NULL.
    uint64_t seed, root;
    unsigned extra_depth;
};

struct session {
    const struct lane_options *options;
    struct journal *journal;
    struct compiler compiler;
    LLVMContextRef context;
};

void run_batch(struct session *session, const struct plan *plan);

// Runs the same mutants one by one, from the one at `first`, and then all together. The journal's
// suspect is always what is in the passes.
void trace_batch(struct session *session, const struct plan *plan, unsigned first);
