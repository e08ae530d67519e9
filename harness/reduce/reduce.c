#include "harness/reduce/reduce.h"

#include "harness/reduce/search.h"
#include "support/child.h"

#include <string.h>

enum {
    PREPARE_CPU_SECONDS = 120,
    SPARE_STEPS = 2000,  // A candidate may run twice as long as the best, and this much more.
    SPARE_INPUTS = 1500, // Likewise for the inputs that it may take to show a violation.
};

struct reducer {
    struct judge judge;
    search *searcher;
    GArray *history; // struct candidate: the tidied source, and each improvement on it.
    unsigned original_instructions;
    double cpu_at_start;
    gint64 time_at_start;
};

struct reduce_options reduce_defaults(void) {
    return (struct reduce_options){.check = check_defaults(), .jobs = 1};
}

void reduction_free(reduction *done) {
    g_bytes_unref(done->best);
    check_result_free(done->result);
    g_free(done);
}

static bool is_interrupted(const struct reduce_options *options) {
    return options->interrupted && *options->interrupted;
}

static bool is_out_of_time(const struct reducer *reducer) {
    const struct reduce_options *options = reducer->judge.options;
    double elapsed = (double)(g_get_monotonic_time() - reducer->time_at_start) / G_USEC_PER_SEC;
    return (options->wall_seconds > 0 && elapsed > options->wall_seconds) ||
           (options->cpu_seconds > 0 &&
            cpu_seconds_with_children() - reducer->cpu_at_start > options->cpu_seconds);
}

static struct candidate *version(const struct reducer *reducer, unsigned index) {
    return &g_array_index(reducer->history, struct candidate, index);
}

static struct candidate *best_of(const struct reducer *reducer) {
    return version(reducer, reducer->history->len - 1);
}

static void clear_candidate(void *candidate) {
    g_bytes_unref(((struct candidate *)candidate)->text);
}

static void report(const struct reducer *reducer, const char *step, bool improved) {
    const struct reduce_options *options = reducer->judge.options;
    struct reduce_progress progress = {
        .step = step,
        .original_instructions = reducer->original_instructions,
        .instructions = best_of(reducer)->size.instructions,
        .candidates = search_candidates(reducer->searcher),
        .best = best_of(reducer)->text,
        .improved = improved,
    };
    if (options->on_progress)
        options->on_progress(&progress, options->context);
}

static enum reduce_ending shrink(struct reducer *reducer) {
    struct run_limits *limits = &reducer->judge.rules.limits;
    *limits = reducer->judge.check.limits;
    search_restart(reducer->searcher, best_of(reducer));
    for (;;) {
        if (is_interrupted(reducer->judge.options))
            return REDUCE_INTERRUPTED;
        if (is_out_of_time(reducer))
            return REDUCE_OUT_OF_TIME;
        if (reducer->judge.rules.defined)
            limits->steps = MIN(limits->steps, 2 * best_of(reducer)->size.steps + SPARE_STEPS);

        struct candidate better = {0};
        enum search_outcome outcome = search_round(reducer->searcher, best_of(reducer), &better);
        if (is_interrupted(reducer->judge.options)) {
            // Ctrl-C reaches the children too, and may have passed for the failure.
            g_clear_pointer(&better.text, g_bytes_unref);
            return REDUCE_INTERRUPTED;
        }
        if (outcome == SEARCH_EXHAUSTED)
            return REDUCE_FINISHED;
        if (outcome == SEARCH_IMPROVED)
            g_array_append_val(reducer->history, better);
        report(reducer, cursor_step(&reducer->searcher->cursor)->name, outcome == SEARCH_IMPROVED);
    }
}

// Bisects for a late version that raises none of the doubts. The first raises none.
static void step_back(struct reducer *reducer, unsigned doubts) {
    unsigned sound = 0, doubtful = reducer->history->len - 1;
    while (sound + 1 < doubtful) {
        unsigned middle = (sound + doubtful) / 2;
        if (judge_doubts(&reducer->judge, version(reducer, middle)->text, doubts, false))
            doubtful = middle;
        else
            sound = middle;
    }
    g_array_set_size(reducer->history, sound + 1);
    report(reducer, "going back to a result that holds", true);
}

// Searches with the quick test, then tests the result thoroughly. For a doubt that the source does
// not raise, goes back and searches again, testing every candidate for it.
static void shrink_and_confirm(struct reducer *reducer, reduction *done) {
    struct judge *judge = &reducer->judge;
    unsigned waived = 0, doubts;
    do {
        done->ending = shrink(reducer);
        unsigned asked = EVERY_DOUBT & ~waived & ~judge->forbidden;
        if (done->ending == REDUCE_INTERRUPTED)
            return;
        report(reducer, "confirming", false);
        doubts = judge_doubts(judge, best_of(reducer)->text, asked, false);
        if (doubts)
            waived |= judge_doubts(judge, version(reducer, 0)->text, doubts, true);
        doubts &= ~waived;
        if (is_interrupted(judge->options)) {
            done->ending = REDUCE_INTERRUPTED;
            return;
        }
        judge->forbidden |= doubts;
        if (doubts)
            step_back(reducer, judge->forbidden);
    } while (doubts);
    done->repeatable = !(waived & DOUBT_REPEAT);
}

struct preparation {
    const struct judge *judge;
    GBytes *source;
};

static void tidy_source(void *argument, GString *reply) {
    const struct preparation *preparation = argument;
    struct candidate made = candidate_from_source(&preparation->judge->rules, preparation->source);
    if (!made.text || !judge_accepts(preparation->judge, &made))
        return;
    g_string_append_len(reply, (const char *)&made.size, sizeof made.size);
    g_string_append_len(reply, g_bytes_get_data(made.text, NULL),
                        (gssize)g_bytes_get_size(made.text));
}

static bool start_with(struct reducer *reducer, GBytes *source) {
    struct preparation preparation = {&reducer->judge, source};
    struct child_result child = child_run(tidy_source, &preparation, PREPARE_CPU_SECONDS);
    struct candidate first = {0};
    if (child.finished && child.reply->len) {
        memcpy(&first.size, child.reply->str, sizeof first.size);
        first.text =
            g_bytes_new(child.reply->str + sizeof first.size, child.reply->len - sizeof first.size);
        g_array_append_val(reducer->history, first);
    }
    child_result_clear(&child);
    return first.text != NULL;
}

// Starts the history with the tidiest form of the source that keeps the failure, if any does.
// Where it can, the search runs on zeroed registers and stack, which is what a real process mostly
// has, so that it does not settle on a program that is right by luck there.
static bool start_history(struct reducer *reducer, GBytes *source) {
    struct judge *judge = &reducer->judge;
    enum naming tidiest = judge->rules.mismatch == EXPECT_NOTHING ? RENAME_ALL : RENAME_NOTHING;
    for (enum naming naming = tidiest; naming <= RENAME_NOTHING; naming++) {
        judge->rules.naming = naming;
        judge->garbage = 0;
        if (start_with(reducer, source))
            return true;
        judge->garbage = judge->check.garbage;
        if (judge->rules.must_run && start_with(reducer, source))
            return true;
    }
    return false;
}

static void interpret_source(void *argument, GString *reply) {
    const struct preparation *preparation = argument;
    g_autoptr(edit) work = edit_open(preparation->source);
    if (!work || !main_of(work->module) || !module_verify(work->module, NULL))
        return;
    g_autoptr(execution) run =
        interpret(work->module, &(struct run_options){.limits = preparation->judge->check.limits});
    if (run->verdict == VERDICT_AGREE)
        g_string_append(reply, "defined");
}

static bool has_defined_result(const struct judge *judge, GBytes *source,
                               const check_result *result) {
    if (judge->failure.is_violation)
        return judge->failure.is_in_main;
    if (result->verdict == VERDICT_WRONG_CODE || result->verdict == VERDICT_VERIFIER_MISMATCH)
        return result->verdict == VERDICT_WRONG_CODE;
    struct child_result child =
        child_run(interpret_source, &(struct preparation){judge, source}, PREPARE_CPU_SECONDS);
    bool defined = child.finished && child.reply->len;
    child_result_clear(&child);
    return defined;
}

static void set_rules(struct judge *judge, GBytes *source, const check_result *result) {
    bool defined = has_defined_result(judge, source, result);
    judge->rules = (struct candidate_rules){
        .config = result->config,
        .defined = defined,
        .limits = judge->check.limits,
        .must_run = result->verdict == VERDICT_WRONG_CODE && defined,
        .is_violation = judge->failure.is_violation,
    };
    // A search that finds nothing costs its whole budget, which the functions share.
    const struct refinement_counts *needed = &result->refinement;
    judge->inputs =
        MIN(judge->check.inputs, (2 * needed->inputs + SPARE_INPUTS) * MAX(needed->functions, 1));
    struct case_header header;
    if (result->verdict == VERDICT_VERIFIER_MISMATCH &&
        source_header(judge->name, source, &header, NULL))
        judge->rules.mismatch = header.expectation;
    judge->check.config = &judge->rules.config;
    judge->source_compile_ms = (unsigned)((result->stage_microseconds[STAGE_OPTIMIZE] +
                                           result->stage_microseconds[STAGE_CODEGEN]) /
                                          1000);
}

reduction *reduce(const char *name, GBytes *source, const struct reduce_options *options) {
    struct reducer reducer = {
        .judge = {.name = name, .options = options, .check = options->check},
        .cpu_at_start = cpu_seconds_with_children(),
        .time_at_start = g_get_monotonic_time(),
    };
    struct judge *judge = &reducer.judge;
    judge->check.interpret_optimized = true;
    check_warm_up();

    reduction *done = g_new0(reduction, 1);
    done->best = g_bytes_ref(source);
    done->result = options->failure
                       ? check_for_failure(name, source, judge->check, options->failure)
                       : check_source(name, source, &judge->check);
    done->original_instructions = done->instructions = done->result->instructions;
    reducer.original_instructions = done->original_instructions;
    judge->failure = failure_of(done->result);
    if (!verdict_is_finding(judge->failure.verdict) ||
        (options->failure && !failure_matches(options->failure, &judge->failure))) {
        done->ending = REDUCE_NOT_FAILING;
        return done;
    }
    set_rules(judge, source, done->result);

    g_autoptr(search) searcher = reducer.searcher = search_new(judge);
    g_autoptr(GArray) history = reducer.history =
        g_array_new(false, false, sizeof(struct candidate));
    g_array_set_clear_func(history, clear_candidate);
    bool started = start_history(&reducer, source);
    // Other names, or the functions that the search had not come to, may call for more inputs.
    if (!started && judge->failure.is_violation) {
        judge->inputs = judge->check.inputs;
        started = start_history(&reducer, source);
    }
    if (!started) {
        done->ending = is_interrupted(options) ? REDUCE_INTERRUPTED : REDUCE_FINISHED;
        return done;
    }
    report(&reducer, "tidying", true);
    shrink_and_confirm(&reducer, done);

    g_bytes_unref(done->best);
    check_result_free(done->result);
    done->best = g_bytes_ref(best_of(&reducer)->text);
    // Whoever pressed Ctrl-C should not wait out a hang's full limit.
    if (done->ending == REDUCE_INTERRUPTED && judge->failure.verdict == VERDICT_COMPILER_HANG)
        judge->check.compile_ms = judge_compile_ms(judge, best_of(&reducer)->size.instructions);
    done->result = check_for_failure(name, done->best, judge->check, &judge->failure);
    done->instructions = best_of(&reducer)->size.instructions;
    done->candidates = search_candidates(searcher);
    done->compiled = search_compiled(searcher);
    return done;
}
