// Collects the instructions that compute a value, for mutators that rebuild them in another form.
#pragma once

#include "mutators/core/mutator.h"

// The number of operands of an operation, select or cast that works lane by lane, and that is
// defined for all operands once its divisor or shift amount is guarded. It is 0 for any other
// value.
unsigned lanewise_arity(LLVMValueRef value);

// The same on other operands, which may have another number of lanes. It has no flags.
LLVMValueRef rebuild_lanewise(mutation *m, LLVMValueRef model, const LLVMValueRef *operands);
