// The expressions that move data between lanes. Both give NULL where they cannot make the type.
#pragma once

#include "mutators/core/mutator.h"

// A vector made by shuffles, inserts or a bitcast from another shape.
LLVMValueRef build_lane_moves(mutation *m, LLVMTypeRef type, unsigned depth);

// A scalar taken from a vector: a lane, a reduction or its bits.
LLVMValueRef build_from_lanes(mutation *m, LLVMTypeRef type, unsigned depth);

// Any of llvm.vector.reduce.
LLVMValueRef build_reduction(mutation *m, LLVMValueRef vector);

// Fills `mask` with `lanes` indices into two vectors of `source` lanes each, in a pattern that
// some instruction implements, or nearly so.
void random_mask(mutation *m, int *mask, unsigned lanes, unsigned source);
