// Where safepoint polls go is up to the pass that places them. So the result can be judged only if
// the program does the same with no poll and with a poll everywhere.
#include "ir/managed/polls.h"
#include "ir/modules.h"
#include "ir/statepoints.h"
#include "oracles/check/trial.h"
#include "oracles/limitations/limitations.h"
#include "oracles/result/compare.h"

static bool hides_polls(const struct trial *trial) {
    LLVMModuleRef copy = module_clone(trial->module);
    poll_everywhere(copy);
    struct run_options options = {.limits = trial->options->limits};
    options.limits.steps *= 10;
    g_autoptr(execution) run = interpret(copy, &options);
    LLVMDisposeModule(copy);
    struct behaviour polled = run->behaviour;
    polled.deopt = trial->reference->behaviour.deopt;
    g_autofree char *difference = behaviour_difference(&trial->reference->behaviour, &polled);
    return run->verdict == VERDICT_AGREE && !run->doubt && !difference;
}

void trial_expect_polls(struct trial *trial) {
    if (!module_uses_gc(trial->module))
        return;
    trial_give_up_if(trial, poll_limitation(trial->module));
    trial->places_polls = true;
    if (trial->progress.defined && !trial->obstacle && !hides_polls(trial))
        trial->obstacle = "what the program does depends on where it polls for a safepoint";
}

// A function that takes in a `gc` function becomes one, and polls where none was tried.
static bool may_inline(const struct trial *trial) {
    return g_regex_match_simple("inline|default<|lto", trial->config.passes, 0, 0);
}

void trial_allow_polls(struct trial *trial) {
    execution *run =
        interpret(trial->module, &(struct run_options){.limits = trial->options->limits});
    if (run->verdict == VERDICT_AGREE) {
        // Only this run knows the collections that are now made, and what each of them sees.
        execution *expected = trial->reference;
        g_array_unref(expected->behaviour.deopt);
        expected->behaviour.deopt = g_array_ref(run->behaviour.deopt);
        expected->collections = run->collections;
        expected->records = run->records;
        trial_expect(trial, expected);
    } else if (!trial->doubt &&
               (run->verdict != VERDICT_UNDEFINED || run->has_guessed || may_inline(trial))) {
        trial->doubt = "with its safepoint polls, the program has no certain result";
    }
    execution_free(run);
}
