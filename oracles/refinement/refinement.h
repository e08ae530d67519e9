// Whether one function refines another: wherever the source is defined, the target must be defined,
// no more poisonous, and the same in result, memory and calls. Both are interpreted on searched
// inputs, so a counterexample is certain, and agreement holds for the inputs that were tried.
#pragma once

#include "ir/libllvm/llvm.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/result/counterexample.h"

struct refinement_options {
    // The most inputs to try. Their sequence depends only on the two functions, so a larger number
    // tries the same ones first.
    unsigned inputs;
    bool may_collect; // Stubs may run the collector.
};

typedef struct refinement {
    // `wrong-code`, `agree`, or why too little could be compared.
    enum verdict verdict;
    char *reason; // NULL for `agree`.
    unsigned tried, compared;
    bool is_exhaustive;      // Every possible input was tried.
    counterexample *example; // For `wrong-code`.
} refinement;

// The two are defined in verified modules of one context, which may be the same module.
refinement *refine_function(LLVMValueRef source, LLVMValueRef target,
                            const struct refinement_options *options);

void refinement_free(refinement *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(refinement, refinement_free)

// The target's run differs from the source's. This returns the reason why that may still be
// allowed, or NULL if it is a violation. `is_by_poison` says that the difference is poison or
// undefined behaviour.
const char *doubt_about_violation(const execution *source, const execution *target,
                                  bool is_by_poison);

// "undefined behaviour: ..." for a run that ended so.
char *describe_undefined(const execution *run);
