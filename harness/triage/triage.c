#include "harness/triage/triage.h"

#include "harness/triage/identity.h"
#include "harness/triage/settings.h"
#include "harness/triage/spelling.h"
#include "support/child.h"

#include <string.h>

enum {
    FIRST_TRIES = 3, // Wrong code that reads garbage can come out right by luck.
    MOST_ROUNDS = 3, // A smaller case may allow a smaller configuration, and that a smaller case.
};

struct chain {
    const struct reduce_options *options;
    struct suspect suspect;
    finding *found;
    double started; // CPU seconds.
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

static bool stock_tools_confirm(GBytes *candidate, const check_result *result,
                                G_GNUC_UNUSED void *context) {
    return script_try(candidate, result) != SCRIPT_BUG_GONE;
}

// Returns whether the configuration changed.
static bool blame_and_simplify(struct chain *chain, bool reduced) {
    struct suspect *suspect = &chain->suspect;
    g_autofree char *before = config_format(&suspect->result->config);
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
    options.confirms = stock_tools_confirm;
    options.on_progress = relay_progress;
    options.context = chain;
    // However long blame took, the reducer gets a share, so that each call makes progress.
    options.cpu_seconds = MAX(options.cpu_seconds - (cpu_seconds_with_children() - chain->started),
                              options.cpu_seconds / 4);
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
    chain->found->flaky |= (!failed_again && !is_interrupted(chain)) ||
                           (done->ending == REDUCE_FINISHED && !done->repeatable);
    if (!failed_again) {
        check_result_free(result);
        result = g_steal_pointer(&done->result);
    }
    suspect_become(suspect, done->best, result);
    return done->ending;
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
        if (changed && round < MOST_ROUNDS)
            continue;
        if (!g_bytes_equal(reduced, chain->suspect.source))
            suspect_try(&chain->suspect, reduced, &config);
        return REDUCE_FINISHED;
    }
}

static void respell(struct suspect *suspect) {
    g_autoptr(GBytes) older = in_older_spelling(suspect->source);
    if (!g_bytes_equal(older, suspect->source))
        suspect_try(suspect, older, &suspect->result->config);
}

finding *triage(const char *name, GBytes *source, const struct reduce_options *options) {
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
    bool fails = verdict_is_finding(chain.suspect.result->verdict);
    found->flaky = fails && tries > 1;
    found->ending = fails ? run_chain(&chain) : REDUCE_NOT_FAILING;
    if (fails)
        respell(&chain.suspect);
    found->source = chain.suspect.source;
    found->result = chain.suspect.result;
    found->instructions = found->result->instructions;
    if (!fails)
        return found;
    found->stock = SCRIPT_CANNOT_TELL;
    if (!is_interrupted(&chain)) {
        const enum script_answer answer = script_try(found->source, found->result);
        found->stock = is_interrupted(&chain) ? SCRIPT_CANNOT_TELL : answer;
    }
    identify(found);
    return found;
}

void finding_free(finding *found) {
    if (!found)
        return;
    g_bytes_unref(found->source);
    check_result_free(found->result);
    g_strfreev(found->features);
    g_strfreev(found->key_features);
    g_free(found->title);
    g_free(found);
}
