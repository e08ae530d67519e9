// Chooses the LLVM command-line options of a case from options.def.
#pragma once

#include "mutators/core/mutator.h"

// Replaces the configuration's LLVM options with some that suit its passes and its module.
void draw_options(mutation *m);
