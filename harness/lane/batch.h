// One batch, in the child of a burst: mutants of one parent go through the passes in one module.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/lane/journal.h"
#include "oracles/check/compiler.h"

enum { SUSPECT_INPUTS = 2000 }; // A check with as many finds whatever the lane has found.

// Where a lane works on a change. It then judges only what the baseline compiles differently, and
// takes a parent whose passes are `none` through the code generator.
struct lane_aim {
    int baseline;           // From baseline_compiler_start.
    const uint8_t *weights; // enum change_weight, for each block.
    GArray *watched;        // The blocks that differ. NULL where that says too little about a run.
    bool only_checks;       // Check the seeds, and make no mutants.
};

struct lane_options {
    uint64_t seed;
    bool feedback;              // Whether mutants become parents.
    coverage *probes;           // May be NULL.
    const char *passes;         // In place of the parents' own and of drawn ones; may be NULL.
    bool keeps_passes;          // A parent that has passes of its own never gets others.
    const struct lane_aim *aim; // May be NULL.
    bool is_bare;               // For the benchmark: only copy each parent and run the passes.

    // Called in the child with what the passes made, which it may edit. Tests plant faults with it.
    void (*on_optimized)(LLVMModuleRef module, void *context);
    void *context;
};

// All that a batch depends on, so that it can be made again after a crash.
struct plan {
    GBytes *parent, *donor; // The second may be NULL.
    uint64_t seed, root;
    unsigned extra_depth;
    bool is_check; // Of the parent alone.
};

struct session {
    const struct lane_options *options;
    struct journal *journal;
    struct compiler compiler;
    LLVMContextRef context;
    bool watches; // The aim's blocks.
};

void run_batch(struct session *session, const struct plan *plan);

// Runs the same mutants one by one, from the one at `first`, and then all together. The journal's
// suspect is always what is in the passes.
void trace_batch(struct session *session, const struct plan *plan, unsigned first);
