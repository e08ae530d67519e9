#include "oracles/refinement/refinement.h"

#include "ir/instructions.h"
#include "oracles/refinement/describe.h"
#include "oracles/refinement/search.h"
#include "oracles/refinement/widening.h"

enum {
    STEPS_FOR_AN_INPUT = 400, // On average.
    LEAST_STEPS = 30000,
    STRETCH_TO_EXHAUST = 5, // So many times the inputs are spent where that covers them all.
    HOPELESS_INPUTS = 48,   // In a row, of which none could be compared.
    // A target that takes this many times the source's steps, and a million more, does not end.
    ENDLESS_FACTOR = 100,
    ENDLESS_STEPS = 1000000,
    RUNS_FOR_WIDENING = 300,
    FIRST_POINTS = 12, // In a target, those that are made to fail without cause.
};

const char *doubt_about_violation(const execution *source, const execution *target,
                                  bool is_by_poison) {
    if (source->doubt)
        return source->doubt;
    if (target->has_guessed)
        return "the target may have poison or undefined behaviour, but that is not certain";
    if (source->deviations & DEVIATION_HIDDEN_ADDRESS)
        return "the source takes an address that it promised not to capture";
    // A wrong value can come from poison too, by way of a freeze.
    if (!is_by_poison && !target->has_chosen)
        return NULL;
    if (source->deviations & DEVIATION_UNDEF)
        return "the target has poison where the source uses undef, which LLVM knowingly allows";
    if (source->deviations & DEVIATION_EQUAL_POINTERS)
        return "the target may use one of two equal pointers for the other, which LLVM knowingly "
               "allows";
    if (source->deviations & DEVIATION_LOOSE_FLOATS)
        return "the target has poison where fast-math flags let it compute other values";
    if (source->deviations & DEVIATION_STORED_POISON)
        return "the source has poison in memory, which LLVM knowingly spreads to its neighbours";
    if (source->deviations & DEVIATION_UNCLEAR)
        return "LangRef leaves open whether the source is defined on some input";
    if (source->deviations & DEVIATION_UNREAD_MEMORY && target->has_read_unread)
        return "the target reads against a promise, which LLVM allows a speculated load";
    return NULL;
}

// A stub that can do nothing observable, and does not come back, is itself an endless loop.
static bool is_seen_to_end(const struct side *side) {
    return side->finish != FINISH_IN_STUB || is_observable(side->last_stub);
}

static void run_target_once(struct pair *pair) {
    struct side *target = &pair->target;
    side_run(target, ENDLESS_FACTOR * pair->source.run.steps + ENDLESS_STEPS);
    if (target->run.verdict == VERDICT_UNDEFINED)
        pair->difference = (struct difference){.violation = VIOLATION_UNDEFINED};
    else if (target->run.verdict == VERDICT_TOO_LONG && target->vm->steps_left < 0 &&
             is_seen_to_end(&pair->source))
        pair->difference = (struct difference){.violation = VIOLATION_ENDING};
    else
        return;
    target->run.verdict = VERDICT_WRONG_CODE;
}

static const char *doubt_about(const struct pair *pair) {
    return doubt_about_violation(&pair->source.run, &pair->target.run,
                                 pair->difference.violation <= VIOLATION_POISON);
}

static enum run_match try_failures(const struct guard_failures *failures, uint64_t *points,
                                   void *context) {
    struct pair *pair = context;
    struct side *source = &pair->source, *target = &pair->target;
    source->vm->failures = *failures;
    side_run(source, source->vm->limits.steps);
    source->vm->failures.count = 0;
    pair->extra_steps += source->run.steps;
    *points = source->run.widenable_points;
    if (source->run.verdict == VERDICT_UNDEFINED) { // Then so is the source on this input.
        target->run.verdict = VERDICT_AGREE;
        return RUN_MATCHES;
    }
    if (source->run.verdict != VERDICT_AGREE)
        return RUN_UNKNOWN;
    run_target_once(pair);
    pair->extra_steps += target->run.steps;
    if (target->run.verdict == VERDICT_AGREE)
        return RUN_MATCHES;
    return target->run.verdict == VERDICT_WRONG_CODE && !doubt_about(pair) ? RUN_DIFFERS
                                                                           : RUN_UNKNOWN;
}

// Holds the target to the source's last run and, if it differs, to those where guards fail early.
static void run_target(struct pair *pair) {
    run_target_once(pair);
    uint64_t points = pair->source.run.widenable_points;
    if (!points || pair->target.run.verdict != VERDICT_WRONG_CODE)
        return;
    const bool kept_fields = pair->keeps_fields;
    pair->keeps_fields = true;
    const enum run_match match =
        search_guard_failures(points, MAX(pair->target.run.widenable_points, 1) - 1,
                              RUNS_FOR_WIDENING, try_failures, pair);
    if (match != RUN_MATCHES)
        try_failures(&(struct guard_failures){0}, &points, pair);
    if (match == RUN_UNKNOWN)
        pair->source.run.doubt = UNSETTLED_WIDENING;
    pair->keeps_fields = kept_fields;
}

// A target must be right wherever its own guards fail too, so on some inputs one of them does.
static void choose_target_failure(struct search *search, uint64_t points) {
    const unsigned turn = search->tried / 4;
    search->pair.target.vm->failures = (struct guard_failures){
        points && search->tried % 4 == 3, {turn % MAX(MIN(points, FIRST_POINTS), 1)}};
}

static bool shows_violation(struct pair *pair, uint64_t steps) {
    side_run(&pair->source, steps);
    if (pair->source.run.verdict != VERDICT_AGREE)
        return false;
    run_target(pair);
    return pair->target.run.verdict == VERDICT_WRONG_CODE && !doubt_about(pair);
}

// Leaves only what the violation needs, the latest lanes going first.
static void simplify_input(struct pair *pair, uint64_t steps) {
    enum { MOST_ATTEMPTS = 200 };
    const enum violation violation = pair->difference.violation;
    complete_input(&pair->drawing, &pair->input);
    if (!shows_violation(pair, steps))
        return;
    struct input best = input_copy(&pair->input);
    for (unsigned i = MIN(best.lane_count, MOST_ATTEMPTS); i-- > 0;) {
        if (!simplify_lane(&pair->space, space_lane(&pair->space, i), &pair->input))
            continue;
        if (shows_violation(pair, steps) && pair->difference.violation == violation) {
            g_free(best.cells);
            best = input_copy(&pair->input);
        }
        input_restore(&pair->input, &best);
    }
    g_free(best.cells);
}

// False where it does not happen again, as when the run itself made the space grow.
static bool explain_violation(struct search *search, refinement *result) {
    struct pair *pair = &search->pair;
    const uint64_t steps = 2 * pair->source.run.steps + search->step_limit;
    pair->keeps_fields = true;
    simplify_input(pair, steps);
    pair->explains = true;
    pair->target.vm->is_quiet = false;
    if (shows_violation(pair, steps)) {
        result->verdict = VERDICT_WRONG_CODE;
        result->example = describe_counterexample(pair);
        result->reason = g_strdup(violation_sentence(result->example->violation));
    }
    pair->keeps_fields = pair->explains = false;
    pair->target.vm->is_quiet = true;
    return result->example;
}

// Runs a side again, to have in words why it gave no result.
static char *reason_of(struct search *search, struct side *side) {
    side->vm->is_quiet = false;
    search->pair.keeps_fields = true;
    side_run(side, side->vm->limits.steps);
    search->pair.keeps_fields = false;
    side->vm->is_quiet = true;
    return g_strdup_printf("%s%s", side == &search->pair.target ? "in the target, " : "",
                           side->run.reason ? side->run.reason : "it has no defined result");
}

// What has kept inputs from being compared.
struct gaps {
    enum verdict source_verdict, target_verdict;
    char *source_reason, *target_reason;
    unsigned unmodelled_in_a_row;
    bool is_partial; // Some input was neither compared nor undefined in the source.
};

static void note_source_gap(struct search *search, struct gaps *gaps) {
    const enum verdict verdict = search->pair.source.run.verdict;
    gaps->is_partial |= verdict != VERDICT_UNDEFINED;
    gaps->unmodelled_in_a_row += verdict == VERDICT_UNSUPPORTED;
    if (gaps->source_reason &&
        (gaps->source_verdict != VERDICT_UNDEFINED || verdict == VERDICT_UNDEFINED))
        return;
    g_free(gaps->source_reason);
    gaps->source_verdict = verdict;
    gaps->source_reason = reason_of(search, &search->pair.source);
}

// Returns whether the target was compared, and found to refine the source.
static bool note_target(struct search *search, struct gaps *gaps) {
    struct pair *pair = &search->pair;
    const enum verdict verdict = pair->target.run.verdict;
    gaps->is_partial |= pair->target.run.has_chosen;
    if (verdict == VERDICT_AGREE && !pair->is_blurred)
        return true;
    gaps->unmodelled_in_a_row += verdict == VERDICT_UNSUPPORTED;
    if (gaps->target_reason || pair->target.vm->failures.count)
        return false;
    gaps->target_verdict = verdict == VERDICT_AGREE || verdict == VERDICT_WRONG_CODE
                               ? VERDICT_NONDETERMINISTIC
                               : verdict;
    gaps->target_reason =
        verdict == VERDICT_AGREE
            ? g_strdup("the target leaves open, for some input, bits that the source fixes")
        : verdict == VERDICT_WRONG_CODE ? g_strdup(doubt_about(pair))
                                        : reason_of(search, &pair->target);
    return false;
}

static void conclude(const struct search *search, struct gaps *gaps, refinement *result) {
    if (gaps->target_reason) {
        result->verdict = gaps->target_verdict;
        result->reason = g_steal_pointer(&gaps->target_reason);
    } else if (!result->compared) {
        result->verdict = gaps->source_verdict;
        result->reason =
            g_strdup_printf("the source has a defined result on none of %u inputs; on one, %s",
                            search->tried, gaps->source_reason);
    } else {
        result->is_exhaustive = search_is_exhausted(search) && !gaps->is_partial &&
                                !search->pair.is_approximate && !search->pair.survey.has_unseen;
    }
}

static void compare_on_inputs(struct search *search, unsigned inputs, refinement *result) {
    struct pair *pair = &search->pair;
    struct gaps gaps = {0};
    uint64_t target_points = 0;
    if (search->combinations <= (uint64_t)inputs * STRETCH_TO_EXHAUST)
        inputs = MAX(inputs, search->combinations * 8 / 7 + 1000 * (inputs > 1000));
    const uint64_t steps = (uint64_t)inputs * STEPS_FOR_AN_INPUT + LEAST_STEPS;
    while (search->tried < MAX(inputs, 1) && search->steps < steps &&
           gaps.unmodelled_in_a_row < HOPELESS_INPUTS &&
           !(search_is_exhausted(search) &&
             (!gaps.is_partial || search->tried > 4 * search->combinations + 64))) {
        const bool is_defined = search_next(search);
        if (is_defined) {
            choose_target_failure(search, target_points);
            run_target(pair);
            search->steps += pair->target.run.steps + pair->extra_steps;
            pair->extra_steps = 0;
            target_points = MAX(target_points, pair->target.run.widenable_points);
            gaps.is_partial |= target_points > 0;
        }
        if (is_defined && pair->target.run.verdict == VERDICT_WRONG_CODE && !doubt_about(pair)) {
            if (explain_violation(search, result))
                break;
            gaps.is_partial = true;
            continue;
        }
        search_learn(search, is_defined);
        if (!is_defined) {
            note_source_gap(search, &gaps);
        } else if (note_target(search, &gaps)) {
            result->compared++;
            gaps.unmodelled_in_a_row = 0;
        }
    }
    result->tried = search->tried;
    if (!result->reason)
        conclude(search, &gaps, result);
    if (result->is_exhaustive)
        result->tried = search->combinations;
    g_free(gaps.source_reason);
    g_free(gaps.target_reason);
}

refinement *refine_function(LLVMValueRef source, LLVMValueRef target,
                            const struct refinement_options *options) {
    refinement *result = g_new0(refinement, 1);
    struct search search;
    const char *obstacle;
    if (search_init(&search, source, target, &obstacle)) {
        search.pair.may_collect = options->may_collect;
        compare_on_inputs(&search, options->inputs, result);
    } else {
        result->verdict = VERDICT_UNSUPPORTED;
        result->reason = g_strdup(obstacle);
    }
    search_clear(&search);
    return result;
}

void refinement_free(refinement *result) {
    if (!result)
        return;
    g_free(result->reason);
    counterexample_free(result->example);
    g_free(result);
}
