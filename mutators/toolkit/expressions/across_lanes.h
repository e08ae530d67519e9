// Computations whose lanes depend on other lanes: the general vector intrinsics, permutations by a
// vector of indices, and sums over neighbours.
#pragma once

#include "mutators/core/mutator.h"

// NULL where it cannot make the type.
LLVMValueRef build_across_lanes(mutation *m, LLVMTypeRef type, unsigned depth);
