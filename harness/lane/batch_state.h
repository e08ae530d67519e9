// What batch.c shares with aimed.c.
#pragma once

#include "harness/lane/batch.h"
#include "ir/case/case.h"
#include "support/rng.h"

enum { MOST_MUTANTS = 128 };

struct mutant {
    LLVMValueRef function;
    bool may_breed;
    GArray *blocks; // uint32_t: the breakpoints that the passes met on it. NULL for none.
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
    LLVMValueRef observed[MOST_MUTANTS]; // Their copies, while the passes run on them all.
    uint64_t last_charge;

    bool emits; // The code generator runs after the passes.
    // Whether the last run of the passes reached a changed block, and the assembly that was
    // emitted.
    bool has_reached;
    GBytes *assembly;
};

// Adds the CPU time since the last charge to `account`.
void batch_charge(struct batch *batch, uint64_t *account);

// Runs the passes on `module`, in place.
bool batch_run_passes(struct batch *batch, LLVMModuleRef module);

// Checks that `target`, which may be NULL, refines the mutant. Returns true if it does and the
// transformation is one that has not been seen before.
bool batch_judge(struct batch *batch, struct mutant *mutant, LLVMValueRef target, bool verifies);

// The definition of that name in `module`, or NULL.
LLVMValueRef namesake(LLVMModuleRef module, LLVMValueRef function);
bool is_broken(LLVMValueRef function);
