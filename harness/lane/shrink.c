#include "harness/lane/shrink.h"

#include "harness/lane/parents.h"
#include "ir/fingerprint.h"
#include "ir/instructions.h"
#include "ir/modules.h"
#include "mutators/lane/mutate.h"
#include "oracles/check/signature.h"
#include "oracles/refinement/refinement.h"

enum { MOST_TRIES = 120, SHRINKING_INPUTS = 200 };

// Other calls and another ending count as one, as they tell only what follows the mistake.
uint64_t violation_hash(const counterexample *example) {
    const bool is_undefined = example->violation == VIOLATION_UNDEFINED;
    g_autofree char *start = g_strndup(example->target, strcspn(example->target, ","));
    g_autofree char *general = is_undefined ? general_message(start) : NULL;
    return hash_with(general ? g_str_hash(general) : 0,
                     example->violation > VIOLATION_MEMORY ? VIOLATION_CALLS : example->violation);
}

static bool still_fails(struct batch *batch, LLVMValueRef source, struct wrong_change *found) {
    LLVMModuleRef optimized = subject_module(source);
    LLVMValueRef target =
        batch_run_passes(batch, optimized) ? LLVMGetNamedFunction(optimized, SUBJECT) : NULL;
    const struct refinement_options options = {SHRINKING_INPUTS, LLVMGetGC(source) != NULL};
    g_autoptr(refinement) result =
        target && !LLVMIsDeclaration(target) && !is_broken(target) &&
                function_fingerprint(source) != function_fingerprint(target)
            ? refine_function(source, target, &options)
            : NULL;
    const bool fails = result && result->example;
    if (fails) {
        struct outline before, after;
        outline_function(&before, source);
        outline_function(&after, target);
        *found =
            (struct wrong_change){violation_hash(result->example), outline_change(&before, &after)};
    }
    LLVMDisposeModule(optimized);
    return fails;
}

LLVMModuleRef shrink_failure(struct batch *batch, LLVMValueRef function,
                             struct wrong_change *found) {
    LLVMModuleRef module = subject_module(function);
    LLVMValueRef best = LLVMGetNamedFunction(module, SUBJECT);
    g_autoptr(lane_mutator) mutator = lane_mutator_new(module, NULL, 0);
    lane_mutator_aim(mutator, best, NULL);
    // From the last instruction to the first, so that users go before what they use.
    unsigned tries = 0;
    for (unsigned left = lane_simpler_count(mutator); left > 0 && tries < MOST_TRIES;) {
        LLVMValueRef simpler = lane_simpler(mutator, --left, "simpler");
        tries += simpler != NULL;
        if (simpler && !is_broken(simpler) && still_fails(batch, simpler, found)) {
            best = simpler;
            lane_mutator_aim(mutator, best, NULL);
            left = MIN(left, lane_simpler_count(mutator));
        } else if (simpler) {
            LLVMDeleteFunction(simpler);
        }
    }
    LLVMModuleRef smallest = subject_module(best);
    LLVMDisposeModule(module);
    return smallest;
}
