// Expressions around the x86 intrinsics of oracles/x86/intrinsics.def.
#pragma once

#include "mutators/core/mutator.h"

// NULL in the cases that do without them.
LLVMValueRef build_x86_expression(mutation *m, LLVMTypeRef type, unsigned depth);

// One call, whose operands may come from others down to `depth`.
LLVMValueRef build_x86_chain(mutation *m, LLVMTypeRef type, unsigned depth);
