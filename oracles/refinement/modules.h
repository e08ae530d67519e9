// Refinement of several functions, with one answer.
#pragma once

#include "oracles/refinement/refinement.h"

struct function_pair {
    LLVMValueRef source, target;
};

// Each function that other modules can call, with its namesake where the target still has one.
// Passes may change what a local function means, since they see all its calls.
GArray *namesakes(LLVMModuleRef source, LLVMModuleRef target);

// Those that differ, or that refer to something that does.
GArray *changed_namesakes(LLVMModuleRef source, LLVMModuleRef target);

// @src with @tgt, @src2 with @tgt2, and so on.
GArray *source_target_pairs(LLVMModuleRef module);

typedef struct refinements {
    counterexample *example; // The first violation, after which no more functions are tried.
    struct refinement_counts counts;
    // Of the first function that neither refines its source nor is shown not to; else `agree`.
    enum verdict gap_verdict;
    GPtrArray *gaps; // "@NAME: why" for each of them.
} refinements;

// The functions share options->inputs, though each gets a few hundred if that many are allowed.
refinements *refine_pairs(const GArray *pairs, const struct refinement_options *options);

void refinements_free(refinements *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(refinements, refinements_free)
