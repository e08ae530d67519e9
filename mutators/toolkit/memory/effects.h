// Attributes that say what a function does to memory.
#pragma once

#include "mutators/core/mutator.h"

// Gives a definition and its pointer parameters some of those that its body seems to deserve.
// Returns whether there were any.
bool promise_effects(mutation *m, LLVMValueRef function);
