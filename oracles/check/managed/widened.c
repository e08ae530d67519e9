// Finds the run of a program with guards that its optimized form is to be compared with.
#include "oracles/check/trial.h"
#include "oracles/refinement/widening.h"
#include "oracles/result/compare.h"

enum { SEARCH_STEPS = 4000000, FEWEST_RUNS = 4, MOST_RUNS = 600 };

struct comparison {
    struct trial *trial;
    const execution *optimized;
    execution *found;
};

// Inlining may drop deopt values, so lists of different lengths say nothing.
static bool behave_alike(const execution *original, const execution *optimized) {
    struct behaviour actual = optimized->behaviour;
    if (actual.deopt->len != original->behaviour.deopt->len)
        actual.deopt = original->behaviour.deopt;
    g_autofree char *difference = behaviour_difference(&original->behaviour, &actual);
    return optimized->verdict == VERDICT_AGREE && !difference;
}

static enum run_match try_failures(const struct guard_failures *failures, uint64_t *points,
                                   void *context) {
    struct comparison *comparison = context;
    const struct trial *trial = comparison->trial;
    struct run_options options = {.limits = trial->options->limits, .failures = *failures};
    options.limits.steps = MIN(options.limits.steps, 2 * trial->reference->steps + 10000);
    g_autoptr(execution) run = interpret(trial->original, &options);
    *points = run->widenable_points;
    if (run->verdict != VERDICT_AGREE)
        return RUN_UNKNOWN;
    if (!behave_alike(run, comparison->optimized))
        return RUN_DIFFERS;
    comparison->found = g_steal_pointer(&run);
    return RUN_MATCHES;
}

void trial_allow_widening(struct trial *trial) {
    const execution *reference = trial->reference;
    g_autoptr(execution) optimized =
        interpret(trial->module, &(struct run_options){.limits = trial->options->limits});
    if (behave_alike(reference, optimized))
        return;
    // A widened condition is often frozen poison, and then either way is right.
    enum run_match match = RUN_UNKNOWN;
    struct comparison comparison = {trial, optimized, NULL};
    if (optimized->verdict == VERDICT_AGREE || optimized->verdict == VERDICT_UNDEFINED)
        match = search_guard_failures(
            reference->widenable_points, MAX(optimized->widenable_points, 1) - 1,
            CLAMP(SEARCH_STEPS / (reference->steps + 1), FEWEST_RUNS, MOST_RUNS), try_failures,
            &comparison);
    if (match == RUN_MATCHES)
        trial_expect(trial, comparison.found);
    else if (match == RUN_UNKNOWN && !trial->doubt)
        trial->doubt = UNSETTLED_WIDENING;
}
