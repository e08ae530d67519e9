// A batch is many mutants of one parent, which go through the passes together in one module.
// Batches run in a child process (burst.h).
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/lane/journal.h"
#include "oracles/check/check.h"
#include "oracles/check/compiler.h"

// Aims a lane at a change. The lane then judges only what the baseline compiles differently. A
// parent whose passes are `none` goes through the code generator instead.
struct lane_aim {
    int baseline;           // From baseline_compiler_start.
    const uint8_t *weights; // enum change_weight, for each block.
    // The changed blocks. NULL if a mutant may be compiled differently without running any of them.
    GArray *watched;
    bool only_checks; // Check the seeds, and make no mutants.
    bool is_wide;     // Machine code differs nearly always, so comparing it says nothing.
};

struct lane_options {
    uint64_t seed;
    bool feedback;              // Whether mutants become parents.
    coverage *probes;           // May be NULL.
    const char *passes;         // If not NULL, the only pipeline to run.
    unsigned families;          // The families whose shapes it generates functions of.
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
    bool is_check; // Judge the parent itself, and make no mutants.
    int shape;     // Generate functions of this shape in the parent, an empty module. Else -1.
};

struct session {
    const struct lane_options *options;
    struct journal *journal;
    struct compiler compiler;
    LLVMContextRef context;
    bool watches; // coverage_watch is on for the changed blocks.
};

void run_batch(struct session *session, const struct plan *plan);

// After a crash, finds the mutant that caused it. Runs the same mutants one by one, starting at
// `first`, and then all together. Before each run it puts the case in the journal's `suspect`.
void trace_batch(struct session *session, const struct plan *plan, unsigned first);
