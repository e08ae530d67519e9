// The lane's part in `diverge patch`: it judges only the mutants that the baseline compiles
// differently.
#pragma once

#include "harness/lane/batch_state.h"

// `target` is what the last run of the passes made of the batch's source.
void judge_against_baseline(struct batch *batch, LLVMModuleRef target);
