#include "harness/triage/triage.h"

#include "harness/reduce/novelty.h"
#include "harness/triage/culprits.h"
#include "harness/triage/identity.h"
#include "harness/triage/settings.h"
#include "harness/triage/specimen.h"
#include "harness/triage/violation/native.h"
#include "harness/triage/widen.h"
#include "harness/triage/wrong_code.h"
#include "ir/case/spelling.h"
#include "support/child.h"
#include "support/names.h"

#include <string.h>

enum {
    FIRST_TRIES = 3, // Wrong code that reads garbage can come out right by luck.
    MOST_ROUNDS = 3, // A smaller case may allow a smaller configuration, and that a smaller case.
    NATIVE_SECONDS = 2, // Of CPU, on top of a limited budget.
};

// Of the budget. However long blame would take, each call then makes progress.
static const double REDUCER_SHARE = 0.25;

struct triage_job {
    const struct reduce_options *options;
    struct suspect suspect;
    finding *found;
    GBytes *isolated; // A violation on searched inputs, once blamed and before it is reduced.
    double started;   // CPU seconds.
    bool careful;     // A quick result did not hold: wait out every hang, and ask the stock tools.
};

// Ctrl-C reaches the children too, so a check that it may have met proves nothing.
static bool is_interrupted(const struct triage_job *job) {
    return job->options->interrupted && *job->options->interrupted;
}

static void report(const struct triage_job *job, struct reduce_progress progress) {
    progress.original_instructions = job->found->original_instructions;
    progress.candidates += job->found->candidates;
    if (job->options->on_progress)
        job->options->on_progress(&progress, job->options->context);
}

static void announce(const struct triage_job *job, const char *step) {
    report(job, (struct reduce_progress){.step = step,
                                         .instructions = job->suspect.result->instructions,
                                         .best = job->suspect.source});
}

static void relay_progress(const struct reduce_progress *progress, void *job) {
    report(job, *progress);
}

static bool relay_accepts(GBytes *candidate, const check_result *result, void *context) {
    const struct triage_job *job = context;
    return job->options->accepts(candidate, result, job->options->context);
}

// The script waits out the usual limit on a hang, which a caller that shortens it cannot afford.
static enum script_answer ask_stock_tools(const struct triage_job *job, GBytes *source,
                                          const check_result *result) {
    if (is_interrupted(job) || (result->verdict == VERDICT_COMPILER_HANG &&
                                job->options->check.compile_ms < check_defaults().compile_ms))
        return SCRIPT_CANNOT_TELL;
    const enum script_answer answer = script_try(source, result);
    return is_interrupted(job) ? SCRIPT_CANNOT_TELL : answer;
}

static bool stock_tools_confirm(GBytes *candidate, const check_result *result, void *job) {
    return ask_stock_tools(job, candidate, result) != SCRIPT_BUG_GONE;
}

// Returns whether the configuration changed.
static bool blame_and_simplify(struct triage_job *job, bool reduced) {
    struct suspect *suspect = &job->suspect;
    g_autofree char *before = config_format(&suspect->result->config);
    double budget = job->options->cpu_seconds;
    if (budget > 0)
        suspect->cpu_deadline = job->started + budget * (reduced ? 1 : 1 - REDUCER_SHARE);
    announce(job, "finding the pass at fault");
    // A reduced case is cheap to try, and in its plainest configuration it is blamed the same way
    // as other cases of its bug.
    if (reduced)
        simplify_config(suspect, false);
    struct blame blame = blame_suspect(suspect, reduced);
    if (reduced ? !suspect_must_stop(suspect) : !is_interrupted(job))
        job->found->blame = blame;
    announce(job, "shrinking the configuration");
    simplify_config(suspect, !reduced);
    g_autofree char *after = config_format(&suspect->result->config);
    return !g_str_equal(before, after);
}

static enum reduce_ending shrink(struct triage_job *job) {
    struct suspect *suspect = &job->suspect;
    if (is_interrupted(job))
        return REDUCE_INTERRUPTED;
    struct reduce_options options = *job->options;
    options.check.config = NULL;
    options.failure = &suspect->failure;
    options.accepts = options.accepts ? relay_accepts : NULL;
    options.check.compile_ms = suspect->check.compile_ms;
    options.confirms = job->careful ? stock_tools_confirm : NULL;
    options.on_progress = relay_progress;
    options.context = job;
    options.cpu_seconds = MAX(options.cpu_seconds - (cpu_seconds_with_children() - job->started),
                              options.cpu_seconds * REDUCER_SHARE);
    if (suspect->deadline)
        options.wall_seconds =
            MAX((double)(suspect->deadline - g_get_monotonic_time()) / 1e6, 1e-3);

    g_autoptr(reduction) done = reduce(suspect->name, suspect->source, &options);
    job->found->candidates += done->candidates;
    if (done->ending == REDUCE_NOT_FAILING) {
        job->found->flaky |= !is_interrupted(job);
        return is_interrupted(job) ? REDUCE_INTERRUPTED : REDUCE_FINISHED;
    }
    // What is written about a violation needs the optimized module, and one more check is quick.
    if (is_interrupted(job) && !suspect->failure.is_violation &&
        suspect_fails_like(suspect, done->result)) {
        suspect_become(suspect, done->best, g_steal_pointer(&done->result));
        return REDUCE_INTERRUPTED;
    }
    // Blame needs the optimized module, which the reducer does not keep.
    check_result *result = suspect_check(suspect, done->best, &suspect->result->config);
    bool failed_again = suspect_fails_like(suspect, result);
    if (!failed_again &&
        (suspect->failure.is_violation || !suspect_fails_like(suspect, done->result))) {
        check_result_free(result);
        job->found->lost = !is_interrupted(job);
        return is_interrupted(job) ? REDUCE_INTERRUPTED : done->ending;
    }
    job->found->lost = false;
    job->found->flaky |= (!failed_again && !is_interrupted(job)) ||
                         (done->ending == REDUCE_FINISHED && !done->repeatable);
    if (!failed_again) {
        check_result_free(result);
        result = g_steal_pointer(&done->result);
    }
    suspect_become(suspect, done->best, result);
    return done->ending;
}

// One check that the result needs even when time is up.
static void try_past_deadline(struct suspect *suspect, GBytes *source,
                              const struct config *config) {
    const gint64 deadline = suspect->deadline;
    suspect->deadline = 0;
    suspect->cpu_deadline = 0;
    if (!g_bytes_equal(source, suspect->source))
        suspect_try(suspect, source, config);
    suspect->deadline = deadline;
}

static enum reduce_ending run_steps(struct triage_job *job) {
    suspect_extract_function(&job->suspect);
    blame_and_simplify(job, false);
    const struct failure *failure = &job->suspect.failure;
    if (failure->is_violation && !failure->is_in_main && !job->isolated)
        job->isolated = g_bytes_ref(job->suspect.source);
    for (unsigned round = 1;; round++) {
        enum reduce_ending ending = shrink(job);
        if (ending != REDUCE_FINISHED)
            return ending;

        // The last round must not trade its reduced case for an optimizer's output.
        g_autoptr(GBytes) reduced = g_bytes_ref(job->suspect.source);
        struct config config = job->suspect.result->config;
        bool changed = blame_and_simplify(job, true);
        if (is_interrupted(job))
            return REDUCE_INTERRUPTED;
        bool cut_short = suspect_must_stop(&job->suspect);
        if (changed && round < MOST_ROUNDS && !cut_short && !job->found->lost)
            continue;
        try_past_deadline(&job->suspect, reduced, &config);
        return cut_short ? REDUCE_OUT_OF_TIME : REDUCE_FINISHED;
    }
}

static void forget_identity(finding *found) {
    g_clear_pointer(&found->features, g_strfreev);
    g_clear_pointer(&found->key_features, g_strfreev);
    g_clear_pointer(&found->title, g_free);
    g_clear_pointer(&found->excess, excess_free);
}

static void set_ids(finding *found) {
    g_autofree char *key = specimen_key(found->specimen);
    id_from_text(found->cause, key);
    memcpy(found->id, found->cause, sizeof found->id);
    const enum novelty novelty = found->baseline.novelty;
    if (novelty == NOVELTY_NEW || novelty == NOVELTY_UNDECIDED) {
        g_autofree char *both = g_strconcat(found->cause, "|", novelty_name(novelty), NULL);
        id_from_text(found->id, both);
    }
}

static void forget_culprits(finding *found) {
    g_clear_pointer(&found->culprits, g_strfreev);
    g_clear_pointer(&found->culprit_places, g_strfreev);
}

void name_cause(finding *found) {
    set_ids(found);
    forget_culprits(found);
    GPtrArray *culprits = names_new(), *places = names_new();
    name_culprits(found->specimen->suspects, culprits, places);
    found->culprits = names_as_strv(culprits);
    found->culprit_places = names_as_strv(places);
}

// The finding borrows the suspect's case.
static void describe(struct triage_job *job) {
    finding *found = job->found;
    found->source = job->suspect.source;
    found->result = job->suspect.result;
    found->instructions = found->result->instructions;
    forget_identity(found);
    if (found->ending == REDUCE_NOT_FAILING)
        return;
    identify(found);
    rank_finding(found);
    if (!found->specimen)
        found->specimen = specimen_of(found->source, found->result, job->options);
    specimen_examine(found->specimen);
    set_ids(found);
}

// The steps only ask the baseline briefly. Where that has let the case slip into a bug that the
// baseline has too, the `start` is kept.
static void settle_novelty(struct triage_job *job, GBytes *start, const struct config *config) {
    finding *found = job->found;
    struct suspect *suspect = &job->suspect;
    const enum thoroughness thoroughness = found->flaky ? ASK_AS_FLAKY : ASK_FULLY;
    found->baseline = ask_baseline(suspect->source, suspect->result, thoroughness);
    if (!suspect->stays_new || found->baseline.novelty == NOVELTY_NEW)
        return;
    struct check_options options = suspect->check;
    options.config = config;
    g_autoptr(check_result) result = check_source(suspect->name, start, &options);
    const struct baseline_answer answer = ask_baseline(start, result, thoroughness);
    if (answer.novelty != NOVELTY_NEW)
        return;
    suspect_become(suspect, start, g_steal_pointer(&result));
    found->baseline = answer;
    found->lost = true;
}

static void investigate(struct triage_job *job) {
    struct suspect *suspect = &job->suspect;
    g_clear_pointer(&job->found->specimen, specimen_free);
    unsigned full_ms = job->options->check.compile_ms;
    if (suspect->failure.verdict == VERDICT_COMPILER_HANG && !job->careful)
        suspect->check.compile_ms = MIN(full_ms, quick_compile_ms(suspect->result->instructions));
    g_autoptr(GBytes) start = g_bytes_ref(suspect->source);
    const struct config config = suspect->result->config;
    job->found->ending = run_steps(job);
    g_autoptr(GBytes) older = in_older_spelling(suspect->source);
    try_past_deadline(suspect, older, &suspect->result->config);
    settle_novelty(job, start, &config);
    describe(job);
}

// What was reduced under a short limit may be only slow.
static bool hangs_in_full(struct triage_job *job) {
    struct suspect *suspect = &job->suspect;
    if (suspect->check.compile_ms == job->options->check.compile_ms)
        return true;
    suspect->check.compile_ms = job->options->check.compile_ms;
    g_autoptr(check_result) result =
        suspect_check(suspect, suspect->source, &suspect->result->config);
    return result->verdict == VERDICT_COMPILER_HANG;
}

// The slow tests come once, at the end. Only if the result fails one that the original passes does
// the work start over, with those tests along the way.
static void confirm(struct triage_job *job, GBytes *original, const struct config *config) {
    finding *found = job->found;
    struct suspect *suspect = &job->suspect;
    announce(job, "confirming");
    bool holds = hangs_in_full(job);
    found->stock = holds ? ask_stock_tools(job, found->source, found->result) : SCRIPT_BUG_GONE;
    if (found->stock != SCRIPT_BUG_GONE)
        return;
    g_autoptr(check_result) result = suspect_check(suspect, original, config);
    if (is_interrupted(job))
        found->stock = SCRIPT_CANNOT_TELL;
    if (is_interrupted(job) || !verdict_is_finding(result->verdict) ||
        (holds && !stock_tools_confirm(original, result, job)))
        return;
    suspect_become(suspect, original, g_steal_pointer(&result));
    job->careful = true;
    investigate(job);
    found->stock = ask_stock_tools(job, found->source, found->result);
}

// Stock tools can show a violation by themselves where a driver's run goes wrong too. Reduction may
// have left a fault that no driver meets, so the case is also tried as it was before that.
static void find_native_case(const struct triage_job *job) {
    finding *found = job->found;
    if (!job->suspect.failure.is_violation || found->ending != REDUCE_FINISHED)
        return;
    announce(job, "looking for a run that shows it");
    struct reduce_options options = *job->options;
    options.stays_new = false; // The baseline was not asked about the driver.
    options.cpu_seconds = options.wall_seconds > 0 || options.cpu_seconds > 0 ? NATIVE_SECONDS : 0;
    g_autoptr(reduction) native = reduce_native_case(job->suspect.source, &options);
    if (!native && job->isolated)
        native = reduce_native_case(job->isolated, &options);
    if (!native || is_interrupted(job))
        return;
    g_autoptr(GBytes) older = in_older_spelling(native->best);
    if (ask_stock_tools(job, older, native->result) == SCRIPT_BUG_GONE)
        return;
    found->native = g_steal_pointer(&older);
    found->native_result = g_steal_pointer(&native->result);
}

finding *triage_unless_known(const char *name, GBytes *source, const struct reduce_options *options,
                             finding_test *is_known, void *context) {
    finding *found = g_new0(finding, 1);
    struct triage_job job = {
        .options = options, .found = found, .started = cpu_seconds_with_children()};
    job.suspect = suspect_open(name, source, options);
    unsigned tries = 1;
    for (; tries < FIRST_TRIES && job.suspect.result->verdict == VERDICT_AGREE; tries++) {
        suspect_clear(&job.suspect);
        job.suspect = suspect_open(name, source, options);
    }

    found->original_instructions = job.suspect.result->instructions;
    found->stock = SCRIPT_CANNOT_TELL;
    if (!verdict_is_finding(job.suspect.result->verdict)) {
        found->ending = REDUCE_NOT_FAILING;
        describe(&job);
        return found;
    }
    found->flaky = tries > 1;
    g_autoptr(GBytes) original = g_bytes_ref(job.suspect.source);
    const struct config config = job.suspect.result->config;
    investigate(&job);
    found->known = is_known && found->ending == REDUCE_FINISHED && is_known(found, context);
    const bool is_enough = options->only_new && job.suspect.failure.is_violation;
    if (!found->known && !is_enough && !is_interrupted(&job)) {
        confirm(&job, original, &config);
        if (found->stock == SCRIPT_BUG_GONE) // The title says so.
            describe(&job);
        find_native_case(&job);
    }
    if (!found->known && found->ending == REDUCE_FINISHED && !is_interrupted(&job)) {
        announce(&job, "finding who can hit it");
        widen_reach(found, &job.suspect, original, options);
    }
    if (!found->known && !is_interrupted(&job))
        found->wrong_code = mark_wrong_code(found, &job.suspect, !options->only_new);
    g_clear_pointer(&job.isolated, g_bytes_unref);
    return found;
}

finding *triage(const char *name, GBytes *source, const struct reduce_options *options) {
    finding *found = triage_unless_known(name, source, options, NULL, NULL);
    if (found->ending == REDUCE_FINISHED)
        specimen_diagnose(found->specimen);
    if (found->ending != REDUCE_NOT_FAILING)
        name_cause(found);
    return found;
}

finding *triage_reduced(const char *name, GBytes *source, const struct reduce_options *options) {
    finding *found = g_new0(finding, 1);
    struct triage_job job = {.options = options, .found = found};
    job.suspect = suspect_open(name, source, options);
    found->stock = SCRIPT_CANNOT_TELL;
    const bool fails = verdict_is_finding(job.suspect.result->verdict);
    found->ending = fails ? REDUCE_FINISHED : REDUCE_NOT_FAILING;
    if (fails) { // Blame changes its suspect.
        struct reduce_options quick = *options;
        if (job.suspect.failure.verdict == VERDICT_COMPILER_HANG)
            quick.check.compile_ms = quick_compile_ms(job.suspect.result->instructions);
        struct suspect copy = suspect_open(name, source, &quick);
        if (verdict_is_finding(copy.result->verdict))
            found->blame = blame_suspect(&copy, true);
        suspect_clear(&copy);
    }
    describe(&job);
    if (fails) {
        if (!job.suspect.failure.is_in_main)
            find_native_case(&job);
        widen_reach(found, &job.suspect, NULL, options);
    }
    return found;
}

void finding_free(finding *found) {
    if (!found)
        return;
    g_bytes_unref(found->source);
    check_result_free(found->result);
    g_clear_pointer(&found->native, g_bytes_unref);
    g_clear_pointer(&found->native_result, check_result_free);
    specimen_free(found->specimen);
    forget_culprits(found);
    forget_identity(found);
    reach_evidence_clear(&found->reach);
    marked_code_clear(&found->wrong_code);
    g_free(found);
}
