// Builds random pass pipelines from passes.def.
#pragma once

#include "ir/case/config.h"
#include "mutators/core/mutator.h"

// `count` passes that suit the module's contents, at module level.
char *random_passes(mutation *m, unsigned count);

// Finds out now which of them the loaded LLVM has, so that forked children need not.
void learn_passes(void);

// Brings the pipeline in line with a module that has changed since it was drawn.
void pipeline_fit(struct config *config, LLVMModuleRef module);

// What suits.def lists for a mutator, or NULL.
const char *passes_suiting(const char *mutator);
