// Tells which mutant of a batch has reached which blocks of LLVM, and keeps those as parents that
// reach rare ones.
#pragma once

#include "harness/lane/batch_state.h"

// From now on, fills each mutant's `blocks` as the passes run on its namesake in `target`. NULL
// ends that.
void observe_blocks(struct batch *batch, LLVMModuleRef target);

// Records the blocks that have been reached since the last call, and arms the rare ones again.
void report_blocks(const struct batch *batch);

// Also keeps `novel`, if there is one. The batch's other mutants are deleted.
void keep_parents(struct batch *batch, const struct mutant *novel);
