// Collects the instructions that compute a value, for mutators that rebuild them in another form.
#pragma once

#include "mutators/core/mutator.h"

// How many operands it has if it is an operation, a select or a cast that works lane by lane and
// is defined for any operands once they are guarded. 0 for any other value.
unsigned lanewise_arity(LLVMValueRef value);

// The same on other operands, which may have another number of lanes. It has no flags.
LLVMValueRef rebuild_lanewise(mutation *m, LLVMValueRef model, const LLVMValueRef *operands);
