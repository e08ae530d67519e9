// Checks refinement for several pairs of functions, and gives one answer.
#pragma once

#include "oracles/refinement/refinement.h"

struct function_pair {
    LLVMValueRef source, target;
};

// Pairs each function that other modules can call with the target's function of the same name, if
// there is one. Local functions are left out: a pass sees all their calls, and so may change their
// meaning.
GArray *namesakes(LLVMModuleRef source, LLVMModuleRef target);

// Only those pairs that differ, or that refer to something that differs.
GArray *changed_namesakes(LLVMModuleRef source, LLVMModuleRef target);

// @src with @tgt, @src2 with @tgt2, and so on.
GArray *source_target_pairs(LLVMModuleRef module);

typedef struct refinements {
    counterexample *example; // The first violation, after which no more functions are tried.
    struct refinement_counts counts;
    // The verdict of the first inconclusive function, or `agree` if there is none.
    enum verdict gap_verdict;
    GPtrArray *gaps; // "@NAME: why" for each inconclusive function.
} refinements;

// The functions share options->inputs, though each gets a few hundred if that many are allowed.
refinements *refine_pairs(const GArray *pairs, const struct refinement_options *options);

void refinements_free(refinements *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(refinements, refinements_free)
