// Takes out of a failing mutant what its failure does not need, within the child. What is left
// tells one bug from another far better, and leaves triage little to do.
#pragma once

#include "harness/lane/batch_state.h"
#include "oracles/result/counterexample.h"

// Hashes of a wrong transformation.
struct wrong_change {
    uint64_t violation, change;
};

uint64_t violation_hash(const counterexample *example);

// A new module whose subject fails in the same way. Updates `found`.
LLVMModuleRef shrink_failure(struct batch *batch, LLVMValueRef function,
                             struct wrong_change *found);
