// Attributes that say what a function does to memory.
#pragma once

#include "mutators/core/mutator.h"

// Adds to a definition and its pointer parameters some of the attributes that seem to hold of its
// body. Returns whether it added any.
bool promise_effects(mutation *m, LLVMValueRef function);
