// Phis, and the blocks in which new control flow meets again.
#pragma once

#include "mutators/core/mutator.h"

enum { MOST_PHIS = 6 };

// An empty phi at the start of `block`. The place stays where it is.
LLVMValueRef new_phi(mutation *m, LLVMBasicBlockRef block, LLVMTypeRef type);

// Control flow that is being built before `site`, and the phis that carry its results there.
struct join {
    LLVMValueRef site;
    LLVMBasicBlockRef block;
    unsigned mark; // The length of m->live at the start.
    unsigned count;
    LLVMValueRef phis[MOST_PHIS];
};

// Opens a gap before `site` (open_gap).
struct join join_open(mutation *m, LLVMValueRef site);
LLVMValueRef join_add_phi(mutation *m, struct join *join, LLVMTypeRef type);

// Records one edge from the builder's block, with a value for each phi.
void join_edge(mutation *m, const struct join *join, const LLVMValueRef *values);

// Moves the place back to the site, and makes the phis reach the output.
void join_close(mutation *m, const struct join *join);

// A value for a phi's entry: a constant, a live value or a new one.
LLVMValueRef entry_value(mutation *m, LLVMTypeRef type, unsigned constant_percent);
