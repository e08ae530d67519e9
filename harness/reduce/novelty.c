#include "harness/reduce/novelty.h"

#include "harness/baseline/question.h"
#include "harness/reduce/failure.h"
#include "harness/reduce/recheck.h"
#include "ir/case/directives.h"
#include "ir/case/spelling.h"
#include "support/error.h"

enum { STEADY_RUNS = 2, WRONG_CODE_RUNS = 4, FLAKY_RUNS = 16, SPARE_INPUTS = 1500 };

static const uint8_t garbage_bytes[] = {0xa5, 0x00, 0xff, 0x00};

static rechecker *kept;

void baseline_release(void) {
    g_clear_pointer(&kept, rechecker_free);
}

// A process that was kept may have been ended by a signal since, so it gets a second chance.
static json_t *exchange(const json_t *question, bool in_new_process, GError **error) {
    json_t *reply = kept && !in_new_process ? rechecker_ask(kept, question, NULL) : NULL;
    if (reply)
        return reply;
    rechecker *started = rechecker_start(baseline_library(), error);
    reply = started ? rechecker_ask(started, question, error) : NULL;
    if (in_new_process) {
        rechecker_free(started);
    } else {
        baseline_release();
        kept = started;
    }
    return reply;
}

bool baseline_try(GError **error) {
    if (!baseline_library() || *baseline_build())
        return true;
    g_autoptr(json_t) nothing = json_object();
    g_autoptr(json_t) reply = exchange(nothing, false, error);
    if (reply && baseline_identify(text_at(reply, "llvm"), text_at(reply, "build"), error))
        return true;
    g_prefix_error(error, "the baseline cannot be used: ");
    return false;
}

// `is_unreadable` may be NULL.
static struct baseline_answer ask(const struct question *question, bool in_new_process,
                                  bool *is_unreadable) {
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) asked = question_to_json(question);
    g_autoptr(json_t) reply = exchange(asked, in_new_process, &error);
    struct baseline_answer answer;
    if (reply) {
        answer_from_json(&answer, json_object_get(reply, "answer"));
    } else {
        answer = answer_of(NOVELTY_UNDECIDED, VERDICT_INVALID_INPUT, error->message);
        answer.broken = true;
    }
    if (is_unreadable)
        *is_unreadable = flag_at(reply, "unreadable");
    return answer;
}

// The older syntax cannot say everything, so it is the same case only if it fails in the same way.
static GBytes *respelled(GBytes *source, const check_result *result) {
    g_autoptr(GBytes) older = source_is_bitcode(source) ? NULL : in_older_spelling(source);
    if (!older || g_bytes_equal(older, source))
        return NULL;
    if (!verdict_is_finding(result->verdict))
        return g_steal_pointer(&older);
    const struct failure wanted = failure_of(result);
    struct check_options options = check_defaults();
    options.config = &result->config;
    options.interpret_optimized = true;
    options.function = result->example ? result->example->function : NULL;
    g_autoptr(check_result) again = check_for_failure("case", older, options, &wanted);
    const struct failure found = failure_of(again);
    return failure_matches(&wanted, &found) ? g_steal_pointer(&older) : NULL;
}

static unsigned runs_needed(const check_result *result, enum thoroughness thoroughness) {
    if (thoroughness == ASK_ONCE)
        return 1;
    if (thoroughness == ASK_AS_FLAKY)
        return FLAKY_RUNS;
    if (result->example)
        return g_str_equal(result->example->function, "main") ? STEADY_RUNS : 1;
    return result->verdict == VERDICT_WRONG_CODE ? WRONG_CODE_RUNS : STEADY_RUNS;
}

// Inputs cost more than all else, so unless the failure is theirs, only the last run has any.
static unsigned inputs_needed(const check_result *result, enum thoroughness thoroughness,
                              bool is_last_run) {
    const unsigned usual = thoroughness != ASK_ONCE && is_last_run ? check_defaults().inputs : 0;
    if (!result->example || g_str_equal(result->example->function, "main"))
        return usual;
    return MAX(usual, MIN(2 * result->refinement.inputs + SPARE_INPUTS, G_MAXINT));
}

static struct baseline_answer ask_until_sure(GBytes *source, const check_result *result,
                                             enum thoroughness thoroughness) {
    const unsigned runs = runs_needed(result, thoroughness);
    struct question question = {
        .source = source,
        .config = result->config,
        .verdict = result->verdict,
        .stage = result->stage,
        .function = result->example ? result->example->function : NULL,
        .inputs = inputs_needed(result, thoroughness, runs == 1),
        .garbage = garbage_bytes[0],
    };
    bool is_unreadable;
    struct baseline_answer answer = ask(&question, false, &is_unreadable);
    g_autoptr(GBytes) older = is_unreadable ? respelled(source, result) : NULL;
    if (older) {
        question.source = older;
        answer = ask(&question, false, NULL);
    }
    // What is flaky depends on the address space, and on the garbage in it.
    for (unsigned run = 1; run < runs && answer.novelty == NOVELTY_NEW; run++) {
        question.inputs = inputs_needed(result, thoroughness, run + 1 == runs);
        question.garbage = garbage_bytes[run % sizeof garbage_bytes];
        answer = ask(&question, true, NULL);
    }
    if (answer.novelty != NOVELTY_OLD && !answer.broken && !verdict_is_finding(result->verdict))
        return answer_of(NOVELTY_UNDECIDED, VERDICT_AGREE,
                         "the case does not fail on the LLVM under test");
    return answer;
}

// The reducer confirms its result, and triage then asks about the same one.
struct baseline_answer ask_baseline(GBytes *source, const check_result *result,
                                    enum thoroughness thoroughness) {
    static GBytes *last_case;
    static char *last_failure;
    static struct baseline_answer last_answer;
    if (!baseline_library())
        return (struct baseline_answer){.novelty = NOVELTY_UNASKED};
    if (thoroughness != ASK_FULLY || source_is_bitcode(source))
        return ask_until_sure(source, result, thoroughness);
    g_autoptr(GBytes) configured = with_config(source, &result->config);
    g_autofree char *failure = g_strdup_printf("%d %d %s", result->verdict, result->stage,
                                               result->example ? result->example->function : "");
    if (last_answer.novelty != NOVELTY_NEW || !g_bytes_equal(last_case, configured) ||
        !g_str_equal(last_failure, failure)) {
        last_answer = ask_until_sure(source, result, thoroughness);
        g_free(last_failure);
        last_failure = g_steal_pointer(&failure);
        g_clear_pointer(&last_case, g_bytes_unref);
        last_case = g_steal_pointer(&configured);
    }
    return last_answer;
}
