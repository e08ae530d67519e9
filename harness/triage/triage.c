#include "harness/triage/triage.h"

#include "harness/triage/identity.h"
#include "harness/triage/settings.h"
#include "ir/case/spelling.h"
#include "support/child.h"

#include <string.h>

enum {
    FIRST_TRIES = 3, // Wrong code that reads garbage can come out right by luck.
    MOST_ROUNDS = 3, // A smaller case may allow a smaller configuration, and that a smaller case.
};

// Of the budget. However long blame would take, each call then makes progress.
static const double REDUCER_SHARE = 0.25;

struct chain {
    const struct reduce_options *options;
    struct suspect suspect;
    finding *found;
    double started; // CPU seconds.
    bool careful;   // A quick result did not hold: wait out every hang, and ask the stock tools.
};

// Ctrl-C reaches the children too, so a check that it may have met proves nothing.
static bool is_interrupted(const struct chain *chain) {
    return chain->options->interrupted && *chain->options->interrupted;
}

static void report(const struct chain *chain, struct reduce_progress progress) {
    progress.original_instructions = chain->found->original_instructions;
    progress.candidates += chain->found->candidates;
    if (chain->options->on_progress)
        chain->options->on_progress(&progress, chain->options->context);
}

static void announce(const struct chain *chain, const char *step) {
    report(chain, (struct reduce_progress){.step = step,
                                           .instructions = chain->suspect.result->instructions,
                                           .best = chain->suspect.source});
}

static void relay_progress(const struct reduce_progress *progress, void *chain) {
    report(chain, *progress);
}

static bool relay_accepts(GBytes *candidate, const check_result *result, void *context) {
    const struct chain *chain = context;
    return chain->options->accepts(candidate, result, chain->options->context);
}

// The script waits out the usual limit on a hang, which a caller that shortens it cannot afford.
static enum script_answer ask_stock_tools(const struct chain *chain, GBytes *source,
                                          const check_result *result) {
    if (is_interrupted(chain) || (result->verdict == VERDICT_COMPILER_HANG &&
                                  chain->options->check.compile_ms < check_defaults().compile_ms))
        return SCRIPT_CANNOT_TELL;
    const enum script_answer answer = script_try(source, result);
    return is_interrupted(chain) ? SCRIPT_CANNOT_TELL : answer;
}

static bool stock_tools_confirm(GBytes *candidate, const check_result *result, void *chain) {
    return ask_stock_tools(chain, candidate, result) != SCRIPT_BUG_GONE;
}

// Returns whether the configuration changed.
static bool blame_and_simplify(struct chain *chain, bool reduced) {
    struct suspect *suspect = &chain->suspect;
    g_autofree char *before = config_format(&suspect->result->config);
    double budget = chain->options->cpu_seconds;
    if (budget > 0)
        suspect->cpu_deadline = chain->started + budget * (reduced ? 1 : 1 - REDUCER_SHARE);
    announce(chain, "finding the pass at fault");
    // A reduced case is cheap to try, and in its plainest configuration it is blamed the same way
    // as other cases of its bug.
    if (reduced)
        simplify_config(suspect, false);
    struct blame blame = blame_suspect(suspect, reduced);
    if (reduced ? !suspect_must_stop(suspect) : !is_interrupted(chain))
        chain->found->blame = blame;
    announce(chain, "shrinking the configuration");
    simplify_config(suspect, !reduced);
    g_autofree char *after = config_format(&suspect->result->config);
    return !g_str_equal(before, after);
}

static enum reduce_ending shrink(struct chain *chain) {
    struct suspect *suspect = &chain->suspect;
    if (is_interrupted(chain))
        return REDUCE_INTERRUPTED;
    struct reduce_options options = *chain->options;
    options.check.config = NULL;
    options.failure = &suspect->failure;
    options.accepts = options.accepts ? relay_accepts : NULL;
    options.check.compile_ms = suspect->check.compile_ms;
    options.confirms = chain->careful ? stock_tools_confirm : NULL;
    options.on_progress = relay_progress;
    options.context = chain;
    options.cpu_seconds = MAX(options.cpu_seconds - (cpu_seconds_with_children() - chain->started),
                              options.cpu_seconds * REDUCER_SHARE);
    if (suspect->deadline)
        options.wall_seconds =
            MAX((double)(suspect->deadline - g_get_monotonic_time()) / 1e6, 1e-3);

    g_autoptr(reduction) done = reduce(suspect->name, suspect->source, &options);
    chain->found->candidates += done->candidates;
    if (done->ending == REDUCE_NOT_FAILING) {
        chain->found->flaky |= !is_interrupted(chain);
        return is_interrupted(chain) ? REDUCE_INTERRUPTED : REDUCE_FINISHED;
    }
    if (is_interrupted(chain) && suspect_fails_like(suspect, done->result)) {
        suspect_become(suspect, done->best, g_steal_pointer(&done->result));
        return REDUCE_INTERRUPTED;
    }
    // Blame needs the optimized module, which the reducer does not keep.
    check_result *result = suspect_check(suspect, done->best, &suspect->result->config);
    bool failed_again = suspect_fails_like(suspect, result);
    if (!failed_again && !suspect_fails_like(suspect, done->result)) {
        check_result_free(result);
        chain->found->lost = !is_interrupted(chain);
        return is_interrupted(chain) ? REDUCE_INTERRUPTED : done->ending;
    }
    chain->found->lost = false;
    chain->found->flaky |= (!failed_again && !is_interrupted(chain)) ||
                           (done->ending == REDUCE_FINISHED && !done->repeatable);
    if (!failed_again) {
        check_result_free(result);
        result = g_steal_pointer(&done->result);
    }
    suspect_become(suspect, done->best, result);
    return done->ending;
}

// One check that the result needs even when time is up.
static void try_in_overtime(struct suspect *suspect, GBytes *source, const struct config *config) {
    const gint64 deadline = suspect->deadline;
    suspect->deadline = 0;
    suspect->cpu_deadline = 0;
    if (!g_bytes_equal(source, suspect->source))
        suspect_try(suspect, source, config);
    suspect->deadline = deadline;
}

static enum reduce_ending run_chain(struct chain *chain) {
    blame_and_simplify(chain, false);
    for (unsigned round = 1;; round++) {
        enum reduce_ending ending = shrink(chain);
        if (ending != REDUCE_FINISHED)
            return ending;

        // The last round must not trade its reduced case for an optimizer's output.
        g_autoptr(GBytes) reduced = g_bytes_ref(chain->suspect.source);
        struct config config = chain->suspect.result->config;
        bool changed = blame_and_simplify(chain, true);
        if (is_interrupted(chain))
            return REDUCE_INTERRUPTED;
        bool cut_short = suspect_must_stop(&chain->suspect);
        if (changed && round < MOST_ROUNDS && !cut_short && !chain->found->lost)
            continue;
        try_in_overtime(&chain->suspect, reduced, &config);
        return cut_short ? REDUCE_OUT_OF_TIME : REDUCE_FINISHED;
    }
}

static void forget_identity(finding *found) {
    g_clear_pointer(&found->features, g_strfreev);
    g_clear_pointer(&found->key_features, g_strfreev);
    g_clear_pointer(&found->title, g_free);
}

// The finding borrows the suspect's case.
static void describe(struct chain *chain) {
    finding *found = chain->found;
    found->source = chain->suspect.source;
    found->result = chain->suspect.result;
    found->instructions = found->result->instructions;
    forget_identity(found);
    if (found->ending != REDUCE_NOT_FAILING)
        identify(found);
}

static void investigate(struct chain *chain) {
    struct suspect *suspect = &chain->suspect;
    unsigned full_ms = chain->options->check.compile_ms;
    if (suspect->failure.verdict == VERDICT_COMPILER_HANG && !chain->careful)
        suspect->check.compile_ms = MIN(full_ms, quick_compile_ms(suspect->result->instructions));
    chain->found->ending = run_chain(chain);
    g_autoptr(GBytes) older = in_older_spelling(suspect->source);
    try_in_overtime(suspect, older, &suspect->result->config);
    describe(chain);
}

// What was reduced under a short limit may be only slow.
static bool hangs_in_full(struct chain *chain) {
    struct suspect *suspect = &chain->suspect;
    if (suspect->check.compile_ms == chain->options->check.compile_ms)
        return true;
    suspect->check.compile_ms = chain->options->check.compile_ms;
    g_autoptr(check_result) result =
        suspect_check(suspect, suspect->source, &suspect->result->config);
    return result->verdict == VERDICT_COMPILER_HANG;
}

// The slow tests come once, at the end. Only if the result fails one that the original passes does
// the work start over, with those tests along the way.
static void confirm(struct chain *chain, GBytes *original, const struct config *config) {
    finding *found = chain->found;
    struct suspect *suspect = &chain->suspect;
    announce(chain, "confirming");
    bool holds = hangs_in_full(chain);
    found->stock = holds ? ask_stock_tools(chain, found->source, found->result) : SCRIPT_BUG_GONE;
    if (found->stock != SCRIPT_BUG_GONE)
        return;
    g_autoptr(check_result) result = suspect_check(suspect, original, config);
    if (is_interrupted(chain))
        found->stock = SCRIPT_CANNOT_TELL;
    if (is_interrupted(chain) || !verdict_is_finding(result->verdict) ||
        (holds && !stock_tools_confirm(original, result, chain)))
        return;
    suspect_become(suspect, original, g_steal_pointer(&result));
    chain->careful = true;
    investigate(chain);
    found->stock = ask_stock_tools(chain, found->source, found->result);
}

finding *triage_unless_known(const char *name, GBytes *source, const struct reduce_options *options,
                             finding_test *is_known, const void *context) {
    finding *found = g_new0(finding, 1);
    struct chain chain = {
        .options = options, .found = found, .started = cpu_seconds_with_children()};
    chain.suspect = suspect_open(name, source, options);
    unsigned tries = 1;
    for (; tries < FIRST_TRIES && chain.suspect.result->verdict == VERDICT_AGREE; tries++) {
        suspect_clear(&chain.suspect);
        chain.suspect = suspect_open(name, source, options);
    }

    found->original_instructions = chain.suspect.result->instructions;
    found->stock = SCRIPT_CANNOT_TELL;
    if (!verdict_is_finding(chain.suspect.result->verdict)) {
        found->ending = REDUCE_NOT_FAILING;
        describe(&chain);
        return found;
    }
    found->flaky = tries > 1;
    g_autoptr(GBytes) original = g_bytes_ref(chain.suspect.source);
    const struct config config = chain.suspect.result->config;
    investigate(&chain);
    found->known = is_known && found->ending == REDUCE_FINISHED && is_known(found, context);
    if (!found->known && !is_interrupted(&chain))
        confirm(&chain, original, &config);
    describe(&chain);
    return found;
}

finding *triage(const char *name, GBytes *source, const struct reduce_options *options) {
    return triage_unless_known(name, source, options, NULL, NULL);
}

void finding_free(finding *found) {
    if (!found)
        return;
    g_bytes_unref(found->source);
    check_result_free(found->result);
    forget_identity(found);
    g_free(found);
}
