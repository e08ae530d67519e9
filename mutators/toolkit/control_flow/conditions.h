// Conditions that tell the optimizer something, and the later code that could use that knowledge.
#pragma once

#include "mutators/core/mutator.h"

// A tree of and, or and select, at most `depth` levels high, over comparisons that share operands.
// Its parts become live.
LLVMValueRef build_condition_tree(mutation *m, unsigned depth);

// The same, but the condition was true throughout the last run. Returns NULL if too little is known
// of that run.
LLVMValueRef build_truth(mutation *m, unsigned depth);

// Builds a number that the optimizer can simplify if it uses a live comparison. It is that test
// again, or an operation on one of its operands that has a cheaper form in a narrower range.
LLVMValueRef build_consequence(mutation *m);
