// Well-known ways to compute things, and the shapes that algebraic rewrites look for. Optimizers go
// wrong on near misses of these, so they are built with small random faults.
#pragma once

#include "mutators/core/mutator.h"

// An idiom that gives a number of this type. `depth` more levels of expressions may feed it.
LLVMValueRef build_idiom(mutation *m, LLVMTypeRef type, unsigned depth);

// An idiom that gives an i1, or a vector of them, from numbers of this type.
LLVMValueRef build_test_idiom(mutation *m, LLVMTypeRef type, unsigned depth);
