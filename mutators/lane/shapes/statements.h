// Memory accesses, calls and control flow around terms.
#pragma once

#include "mutators/lane/shapes/draft.h"

enum statement_kind {
    COMPUTES = 1 << 0,
    ACCESSES = 1 << 1, // Loads, stores, copies, and calls that may write or not return.
    LEARNS = 1 << 2,   // An assumption or an early return, after which a condition is known.
    BRANCHES = 1 << 3,
    LOOPS = 1 << 4,
    WITH_ACCESSES = 1 << 5, // No statement of its own: a branch's arms may have them.
};

// `count` statements of those kinds. The values that they make stay live.
void draft_statements(struct draft *draft, unsigned kinds, unsigned count);

// Passes to a stub the numbers that were made live since `mark` and have no use, and withdraws all.
void use_and_withdraw(struct draft *draft, unsigned mark, LLVMValueRef except);

// Twin terms, as the lanes of a vector are. Returns what they amount to, or NULL if it is stored.
LLVMValueRef build_parallel_terms(struct draft *draft);
