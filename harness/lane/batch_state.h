// What batch.c shares with aimed.c.
#pragma once

#include "harness/lane/batch.h"
#include "ir/case/case.h"
#include "support/rng.h"

enum { MOST_MUTANTS = 128 };

struct mutant {
    LLVMValueRef function;
    bool may_breed;
};

struct batch {
    struct session *session;
    struct journal *journal;
    const struct plan *plan;
    struct outcome *outcome;
    struct rng rng;
    bool is_traced;
    struct case_header header;
    char *pipeline; // As it is run.
    LLVMModuleRef source, donor;
    unsigned count;
    struct mutant mutants[MOST_MUTANTS];
    uint64_t last_charge;

    bool emits; // The code generator runs after the passes.
    // Whether the last run of the passes reached a changed block, and the assembly that was
    // emitted.
    bool has_reached;
    GBytes *assembly;
};

// Adds the CPU time since the last charge to `account`.
void batch_charge(struct batch *batch, uint64_t *account);

// The blocks that were first reached since the last call. It is empty without coverage.
GArray *batch_take_blocks(const struct batch *batch);

// Runs the passes on `module`, in place. Afterwards, batch_take_blocks gives only the blocks that
// this run was the first to reach.
bool batch_run_passes(struct batch *batch, LLVMModuleRef module);

// Checks that `target`, which may be NULL, refines the mutant. Returns true if it does and the
// transformation is one that has not been seen before.
bool batch_judge(struct batch *batch, struct mutant *mutant, LLVMValueRef target, bool verifies);

// The mutants from `first` up to `end` together reached the new `blocks`. This bisects to find
// which of them did, and keeps up to *wanted of those as parents.
void batch_trace_blocks(struct batch *batch, const GArray *blocks, unsigned first, unsigned end,
                        unsigned *wanted);

// A copy of the source with only the mutants from `first` up to `end`.
LLVMModuleRef part_of_batch(const struct batch *batch, unsigned first, unsigned end);

// The definition of that name in `module`, or NULL.
LLVMValueRef namesake(LLVMModuleRef module, LLVMValueRef function);
bool is_broken(LLVMValueRef function);
