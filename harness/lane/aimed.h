// Judges a batch for a lane that is aimed at a change.
#pragma once

#include "harness/lane/batch_state.h"

// `target` is what the last run of the passes made of the batch's source.
void judge_against_baseline(struct batch *batch, LLVMModuleRef target);

// Makes the mutant a parent if it runs the change, or if one of `blocks`, which it was the first to
// reach and which may be NULL, is near it. Until something has run the change, any is near.
void keep_if_near_change(struct batch *batch, const struct mutant *mutant, const GArray *blocks);
