// Conditions that tell the optimizer something, and the later code that could use that knowledge.
#pragma once

#include "mutators/core/mutator.h"

// A tree of and, or and select, at most `depth` levels high, over comparisons that share operands.
// Its parts become live.
LLVMValueRef build_condition_tree(mutation *m, unsigned depth);

// The same for one that held throughout the last run; NULL where too little is known.
LLVMValueRef build_truth(mutation *m, unsigned depth);

// A number that a live comparison says something about: the test again, or an operation on one of
// its operands that has a cheaper form in a narrower range.
LLVMValueRef build_consequence(mutation *m);
