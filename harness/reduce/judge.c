#include "harness/reduce/judge.h"

#include "harness/reduce/novelty.h"
#include "harness/reduce/recheck.h"
#include "support/child.h"

#include <string.h>

enum {
    CONFIRM_CPU_SECONDS = 600,
    QUICK_COMPILE_MS = 250, // Plus the same again for each hundred instructions.
    QUICK_RUN_MS = 30,
};

static const uint8_t garbage_bytes[] = {0x00, 0xa5, 0x00, 0xff};

static check_result *check_failing(const struct judge *judge, GBytes *text,
                                   const struct check_options *options) {
    g_autoptr(check_result) result =
        check_for_failure(judge->name, text, *options, &judge->failure);
    struct failure found = failure_of(result);
    return failure_matches(&judge->failure, &found) ? g_steal_pointer(&result) : NULL;
}

static bool repeats(const struct judge *judge, GBytes *text) {
    struct check_options options = judge->check;
    const bool is_steady =
        judge->failure.verdict == VERDICT_COMPILER_HANG || judge->failure.is_violation;
    unsigned runs = is_steady ? 1 : sizeof garbage_bytes;
    for (unsigned i = 0; i < runs; i++) {
        options.garbage = garbage_bytes[i];
        g_autoptr(check_result) result = check_failing(judge, text, &options);
        if (!result)
            return false;
    }
    return true;
}

static bool caller_confirms(const struct judge *judge, GBytes *text) {
    if (!judge->options->confirms)
        return true;
    g_autoptr(check_result) result =
        check_for_failure(judge->name, text, judge->check, &judge->failure);
    return judge->options->confirms(text, result, judge->options->context);
}

static bool is_doubtful(enum verdict_kind kind, bool strict) {
    return kind == KIND_FINDING || (strict && kind != KIND_FINE);
}

static enum verdict_kind at_opposite_level(const struct judge *judge, GBytes *text) {
    struct config config = judge->rules.config;
    config.codegen = config.codegen ? 0 : 2;
    struct check_options options = judge->check;
    options.config = &config;
    g_autoptr(check_result) result = check_for_failure(judge->name, text, options, &judge->failure);
    return verdict_kind(result->verdict);
}

// Wrong code has no signature, and crashes may share one. What tells two such bugs apart is where
// each does not show.
static unsigned doubts_of_identity(const struct judge *judge, GBytes *text, unsigned asked,
                                   bool strict) {
    unsigned doubts = 0;
    if (asked & DOUBT_LEVEL && judge->rules.must_run && judge->failure.side != SIDE_MIDDLE_END &&
        is_doubtful(at_opposite_level(judge, text), strict))
        doubts |= DOUBT_LEVEL;
    if (!judge->options->compare_versions)
        return doubts;
    g_autoptr(GPtrArray) libraries = libraries_to_compare();
    const volatile sig_atomic_t *interrupted = judge->options->interrupted;
    for (unsigned i = 0; i < libraries->len && !(interrupted && *interrupted); i++) {
        if (!(asked & DOUBT_VERSION << i) || libraries->pdata[i] == llvm_loaded())
            continue;
        g_autoptr(recheck) checked = recheck_source(text, libraries->pdata[i]);
        if (is_doubtful(verdict_kind(checked->verdict), strict))
            doubts |= DOUBT_VERSION << i;
    }
    return doubts;
}

static unsigned doubt_of_baseline(const struct judge *judge, GBytes *text, unsigned asked) {
    if (!(asked & DOUBT_BASELINE) || !judge->options->stays_new)
        return 0;
    g_autoptr(check_result) result =
        check_for_failure(judge->name, text, judge->check, &judge->failure);
    return ask_baseline(text, result, ASK_FULLY).novelty == NOVELTY_NEW ? 0 : DOUBT_BASELINE;
}

static unsigned find_doubts(const struct judge *judge, GBytes *text, unsigned asked, bool strict) {
    unsigned doubts = 0;
    if (asked & DOUBT_REPEAT && !repeats(judge, text))
        doubts |= DOUBT_REPEAT;
    if (asked & DOUBT_CALLER && !caller_confirms(judge, text))
        doubts |= DOUBT_CALLER;
    if (judge->failure.verdict == VERDICT_WRONG_CODE ||
        judge->failure.verdict == VERDICT_COMPILER_CRASH)
        doubts |= doubts_of_identity(judge, text, asked, strict);
    return doubts;
}

struct doubt_request {
    const struct judge *judge;
    GBytes *text;
    unsigned asked;
    bool strict;
};

static void reply_with_doubts(void *argument, GString *reply) {
    const struct doubt_request *doubt_request = argument;
    unsigned doubts = find_doubts(doubt_request->judge, doubt_request->text, doubt_request->asked,
                                  doubt_request->strict);
    g_string_append_len(reply, (const char *)&doubts, sizeof doubts);
}

unsigned judge_doubts(const struct judge *judge, GBytes *text, unsigned asked, bool strict) {
    struct doubt_request doubt_request = {judge, text, asked, strict};
    struct child_result child = child_run(reply_with_doubts, &doubt_request, CONFIRM_CPU_SECONDS);
    unsigned doubts = asked & ~DOUBT_BASELINE;
    if (child.finished)
        memcpy(&doubts, child.reply->str, sizeof doubts);
    child_result_clear(&child);
    // Not in the child, which would have to start a baseline of its own.
    return doubts | doubt_of_baseline(judge, text, asked);
}

unsigned quick_compile_ms(unsigned instructions) {
    return QUICK_COMPILE_MS + instructions / 100 * QUICK_COMPILE_MS;
}

// Waiting out the full limit would make every step of a hang cost that much, and so would a stray
// hang among the candidates of another failure.
unsigned judge_compile_ms(const struct judge *judge, unsigned instructions) {
    unsigned limit = quick_compile_ms(instructions);
    if (judge->failure.verdict != VERDICT_COMPILER_HANG)
        limit += 4 * judge->source_compile_ms;
    return MIN(limit, judge->check.compile_ms);
}

// Most candidates lose the failure, and for a fault of the passes that shows without a code
// generator.
static bool passes_still_go_wrong(const struct judge *judge, GBytes *text,
                                  struct check_options options) {
    options.last_stage = STAGE_OPTIMIZE;
    g_autoptr(check_result) result = check_for_failure(judge->name, text, options, &judge->failure);
    return result->verdict == VERDICT_WRONG_CODE || result->verdict == VERDICT_UNDEFINED;
}

bool judge_accepts(const struct judge *judge, const struct candidate *candidate) {
    struct check_options options = judge->check;
    options.limits = judge->rules.limits;
    options.garbage = judge->garbage;
    options.run_ms = MIN(options.run_ms, QUICK_RUN_MS);
    options.compile_ms = judge_compile_ms(judge, candidate->size.instructions);
    options.last_stage = MIN(options.last_stage, judge->failure.stage);
    options.interpret_optimized = judge->rules.must_run;
    options.inputs = judge->inputs;
    options.is_tentative = true;
    if (judge->failure.side == SIDE_MIDDLE_END && !judge->failure.is_violation &&
        !passes_still_go_wrong(judge, candidate->text, options))
        return false;
    g_autoptr(check_result) result = check_failing(judge, candidate->text, &options);
    const struct reduce_options *caller = judge->options;
    return result &&
           (!caller->accepts || caller->accepts(candidate->text, result, caller->context)) &&
           !find_doubts(judge, candidate->text, judge->forbidden, false) &&
           !doubt_of_baseline(judge, candidate->text, judge->forbidden);
}
