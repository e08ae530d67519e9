// The lane's part in `diverge patch`: it judges only the mutants that the baseline compiles
// differently.
#pragma once

#include "harness/lane/batch_state.h"

// `target` is what the last run of the passes made of the batch's source.
void judge_against_baseline(struct batch *batch, LLVMModuleRef target);

// Keeps the mutant as a parent if it runs the changed code, or reaches a new block near that code.
// `blocks` are its new blocks, and may be NULL. Until some mutant has run the change, any new block
// counts as near.
void keep_if_near_change(struct batch *batch, const struct mutant *mutant, const GArray *blocks);
