#include "oracles/check/judge.h"

#include "ir/libllvm/objects.h"
#include "oracles/check/assertion.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/effort.h"
#include "oracles/check/explain.h"
#include "oracles/check/signature.h"
#include "oracles/result/compare.h"

#include <sys/wait.h>

enum { LONGEST_QUOTE = 300 };

static G_GNUC_PRINTF(3, 4) void conclude(check_result *result, enum verdict verdict,
                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    result->verdict = verdict;
    result->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static char *first_line(const char *text) {
    return g_strndup(text, MIN(strcspn(text, "\n"), LONGEST_QUOTE));
}

static char *death_text(int wait_status) {
    return ending_text(&(struct behaviour){
        .ending = WIFSIGNALED(wait_status) ? ENDED_BY_SIGNAL : ENDED_BY_EXIT,
        .status = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status),
    });
}

static void read_behaviour(const struct child_report *report, enum report_field output,
                           enum report_field deopt, struct behaviour *behaviour) {
    if (report->fields[output].size)
        g_string_append_len(behaviour->output, report->fields[output].data,
                            (gssize)report->fields[output].size);
    g_array_append_vals(behaviour->deopt, report->fields[deopt].data,
                        report->fields[deopt].size / sizeof(struct deopt_value));
}

static void read_optimized_behaviour(const struct child_report *report, check_result *result) {
    result->actual.ending = report->progress.optimized_ending;
    result->actual.status = report->progress.optimized_status;
    read_behaviour(report, FIELD_OPTIMIZED_OUTPUT, FIELD_OPTIMIZED_DEOPT, &result->actual);
}

static void read_facts(const struct remains *remains, check_result *result) {
    const struct child_report *report = &remains->report;
    const struct progress *progress = &report->progress;
    result->stage = progress->stage;
    result->families = progress->families;
    result->instructions = progress->instructions;
    result->steps = progress->steps;
    result->is_unchanged = progress->is_unchanged;
    result->optimized_verdict = progress->optimized_verdict;
    result->optimized = child_report_bytes(report, FIELD_OPTIMIZED);
    result->object = child_report_bytes(report, FIELD_OBJECT);
    result->hook_report = child_report_bytes(report, FIELD_HOOK);
    result->patch_sites = child_report_text(report, FIELD_PATCH_SITES);
    result->expected.ending = progress->ending;
    result->expected.status = progress->status;
    read_behaviour(report, FIELD_OUTPUT, FIELD_DEOPT, &result->expected);

    uint64_t left = remains->end.microseconds;
    for (enum stage stage = 0; stage <= STAGE_RUN; stage++) {
        result->stage_microseconds[stage] = progress->microseconds[stage];
        left -= MIN(left, progress->microseconds[stage]);
    }
    result->stage_microseconds[STAGE_INTERPRET] += progress->refinement_microseconds;
    result->stage_microseconds[progress->stage] +=
        left - MIN(left, progress->refinement_microseconds);
    result->refinement = progress->refinement;
    g_autofree char *left_out = child_report_text(report, FIELD_LEFT_OUT);
    result->left_out = left_out ? g_strsplit(g_strchomp(left_out), "\n", -1) : NULL;
}

// `message` is NULL where the verifier accepted the module.
static void judge_verification(const struct job *job, const char *message, check_result *result) {
    g_autofree char *line = message ? first_line(message) : NULL;
    if (job->expectation == EXPECT_NOTHING) {
        const unsigned number = quoted_line(job->source, message);
        g_autofree char *place = number ? g_strdup_printf(":%u", number) : g_strdup("");
        conclude(result, VERDICT_INVALID_INPUT, "%s%s: the module does not verify: %s", job->name,
                 place, line);
    } else if (!message) {
        conclude(result, VERDICT_VERIFIER_MISMATCH,
                 "the verifier accepts a module that breaks the rule %s", job->rule);
        result->message = g_strconcat("accepts ", job->rule, NULL);
    } else if (job->expectation == EXPECT_ACCEPT) {
        conclude(result, VERDICT_VERIFIER_MISMATCH,
                 "the verifier rejects a module that keeps the rule %s: %s", job->rule, line);
        result->message = general_message(message);
    } else {
        result->verdict = VERDICT_AGREE;
    }
}

static void judge_decision(const struct job *job, const struct child_report *report,
                           check_result *result) {
    const struct progress *progress = &report->progress;
    g_autofree char *message = child_report_text(report, FIELD_MESSAGE);
    if (progress->stage == STAGE_VERIFY && progress->verdict != VERDICT_AGREE) {
        judge_verification(job, message, result);
    } else if (progress->verdict == VERDICT_INVALID_OUTPUT) {
        g_autofree char *line = first_line(message);
        if (strstr(line, "gc.statepoint doesn't support")) {
            conclude(result, VERDICT_UNSUPPORTED, "LLVM refuses it: %s", line);
            return;
        }
        conclude(result, VERDICT_INVALID_OUTPUT, "the optimized module does not verify: %s", line);
        result->message = general_message(message);
        result->pass = child_report_text(report, FIELD_PASS);
        g_autofree char *printed = result->diagnostics;
        result->diagnostics = g_strconcat(printed, message, "\n", NULL);
    } else {
        result->verdict = progress->verdict;
        result->reason = child_report_text(report, FIELD_REASON);
        read_optimized_behaviour(report, result);
    }
}

// What could not be read from a stack map is not held against it, here or in a reproducer.
static void forget_unreadable_values(GArray *expected, const GArray *actual) {
    for (unsigned i = 0; i < MIN(expected->len, actual->len); i++) {
        if (g_array_index(actual, struct deopt_value, i).kind == DEOPT_ANY)
            g_array_index(expected, struct deopt_value, i).kind = DEOPT_ANY;
    }
}

static void judge_run(const struct remains *remains, check_result *result) {
    const struct capture *capture = remains->capture;
    if (capture->interruption == INTERRUPTED_BY_LIMIT ||
        capture->interruption == INTERRUPTED_BY_RUNTIME) {
        conclude(result,
                 capture->interruption == INTERRUPTED_BY_LIMIT ? VERDICT_TOO_LONG
                                                               : VERDICT_UNSUPPORTED,
                 "%.*s", (int)sizeof capture->reason, capture->reason);
        return;
    }
    struct behaviour *actual = &result->actual;
    if (capture->interruption == INTERRUPTED_BY_HANG) {
        actual->ending = ENDED_BY_HANG;
    } else if (WIFSIGNALED(remains->end.wait_status)) {
        actual->ending = ENDED_BY_SIGNAL;
        actual->status = WTERMSIG(remains->end.wait_status);
    } else {
        actual->status = WEXITSTATUS(remains->end.wait_status);
    }
    g_string_append_len(actual->output, capture->output,
                        (gssize)MIN(capture->output_size, sizeof capture->output));
    g_array_append_vals(actual->deopt, capture->deopt, MIN(capture->deopt_count, DEOPT_LIMIT + 1));
    forget_unreadable_values(result->expected.deopt, actual->deopt);

    g_autofree char *difference = behaviour_difference(&result->expected, actual);
    g_autofree char *excuse = child_report_text(&remains->report, FIELD_EXCUSE);
    result->compared = !difference || !excuse;
    if (!difference)
        result->verdict = VERDICT_AGREE;
    else if (excuse)
        conclude(result, VERDICT_UNSUPPORTED, "%s", excuse);
    else if (actual->ending == ENDED_BY_HANG)
        conclude(result, VERDICT_WRONG_CODE, "%.*s", (int)sizeof capture->reason, capture->reason);
    else
        conclude(result, VERDICT_WRONG_CODE, "%s", difference);
}

// LLVM's own words where it had any, else how it died.
static char *crash_message(const struct remains *remains, const struct crash *crash,
                           const char *diagnostics) {
    char *message = child_report_text(&remains->report, FIELD_MESSAGE);
    if (message)
        return message;
    if (crash->kind == CRASH_STACK_OVERFLOW)
        return g_strdup("stack overflow");
    if (crash->kind == CRASH_TIMEOUT)
        return g_strdup("out of time");
    if (crash->signal == SIGABRT) {
        g_autoptr(GPtrArray) stack = g_ptr_array_new_with_free_func(g_free);
        name_frames(crash, stack);
        message = failed_assertion(diagnostics, stack);
        if (message)
            return message;
    }
    const char *last_words = g_strrstr(diagnostics, "LLVM ERROR: ");
    if (last_words)
        return first_line(last_words);
    return death_text(crash->signal ? W_EXITCODE(0, crash->signal) : remains->end.wait_status);
}

static bool ran_out_of_memory(const char *diagnostics) {
    return strstr(diagnostics, "out of memory") || strstr(diagnostics, "std::bad_alloc");
}

static void sign(const struct remains *remains, const struct crash *crash, const char *message,
                 check_result *result) {
    name_frames(crash, result->stack);
    for (int i = 0, kept = 0; i < crash->depth && kept < (int)G_N_ELEMENTS(result->frames); i++) {
        if (crash->kind != CRASH_TIMEOUT && llvm_holds_address(crash->frames[i]))
            result->frames[kept++] = crash->frames[i];
    }
    result->pass = running_pass(remains->running_passes, result->stack);
    if (result->verdict == VERDICT_COMPILER_HANG)
        g_ptr_array_set_size(result->stack, 0); // Where the timer struck is chance.
    else
        result->message = is_assertion(message) ? g_strdup(message) : general_message(message);
}

static void judge_reader_failure(const struct job *job, const struct remains *remains,
                                 const struct crash *crash, const char *message,
                                 check_result *result) {
    g_autofree char *line = first_line(message);
    if (strstr(line, "Broken module found")) {
        // The parser verifies a module that has debug information, and aborts if that fails.
        judge_verification(job, result->diagnostics, result);
    } else if (result->stage == STAGE_VERIFY && job->expectation != EXPECT_NOTHING) {
        conclude(result, VERDICT_VERIFIER_MISMATCH, "the verifier fails on the rule %s: %s",
                 job->rule, line);
        sign(remains, crash, message, result);
    } else {
        conclude(result, VERDICT_INVALID_INPUT, "%s: LLVM's %s fails on it: %s", job->name,
                 result->stage == STAGE_PARSE ? "parser" : "verifier", line);
    }
}

static void judge_compiler_failure(const struct remains *remains, const struct crash *crash,
                                   const char *message, check_result *result) {
    const char *part = result->stage == STAGE_OPTIMIZE ? "optimizer" : "code generator";
    g_autofree char *line = first_line(message);
    g_autofree char *excuse = child_report_text(&remains->report, FIELD_EXCUSE);
    g_autofree char *bad_code = machine_code_error(result->diagnostics);
    const bool starved = ran_out_of_memory(result->diagnostics);
    // An error diagnostic is how LLVM turns input down, but no input may exhaust the registers.
    const bool refused = crash->kind == CRASH_DIAGNOSTIC
                             ? !strstr(line, "ran out of registers")
                             : crash->kind == CRASH_FATAL_ERROR && is_deliberate_refusal(message);
    if (crash->kind == CRASH_TIMEOUT || starved) {
        const bool expected = remains->report.progress.oversized ||
                              (starved && remains->end.peak_memory < COMPILER_MEMORY / 2);
        conclude(result, expected ? VERDICT_TOO_LONG : VERDICT_COMPILER_HANG,
                 "the %s runs out of %s", part, starved ? "memory" : "time");
    } else if (refused) {
        conclude(result, VERDICT_UNSUPPORTED, "LLVM refuses it: %s", line);
    } else if (excuse) {
        conclude(result, VERDICT_UNSUPPORTED, "%s: %s", excuse, line);
    } else if (bad_code) {
        conclude(result, VERDICT_INVALID_OUTPUT, "%s", bad_code);
        result->message = general_message(bad_code);
        result->pass = machine_code_pass(result->diagnostics);
        return;
    } else {
        conclude(result, VERDICT_COMPILER_CRASH, "the %s crashes: %s", part, line);
    }
    if (verdict_is_finding(result->verdict))
        sign(remains, crash, message, result);
}

// Then an assertion is about a call that diverge made, whichever actor the stage is accounted to.
static bool aborted_in_own_call(const struct remains *remains) {
    g_autofree char *reason = child_report_text(&remains->report, FIELD_REASON);
    return g_strcmp0(reason, ABORTED_IN_OWN_CALL) == 0;
}

static void judge_death(const struct job *job, const struct remains *remains,
                        check_result *result) {
    struct crash crash = {0};
    const bool recorded = child_report_crash(&remains->report, &crash);
    g_autofree char *message = crash_message(remains, &crash, result->diagnostics);
    if (!recorded && WIFSIGNALED(remains->end.wait_status) &&
        WTERMSIG(remains->end.wait_status) == SIGSYS)
        conclude(
            result, VERDICT_UNSUPPORTED,
            "the sandbox stopped an attempt to write a file, start a process or open a socket");
    else if (remains->report.progress.actor == ACTOR_DIVERGE ||
             (is_assertion(message) && aborted_in_own_call(remains)))
        conclude(result, crash.kind == CRASH_TIMEOUT ? VERDICT_TOO_LONG : VERDICT_UNSUPPORTED,
                 "diverge itself failed in the stage '%s': %s", stage_name(result->stage), message);
    else if (result->stage <= STAGE_VERIFY)
        judge_reader_failure(job, remains, &crash, message, result);
    else if (!recorded && WIFEXITED(remains->end.wait_status))
        conclude(result, VERDICT_UNSUPPORTED, "LLVM gave up with %s", message);
    else
        judge_compiler_failure(remains, &crash, message, result);
}

// Neither LLVM nor wrong code raises these: the user, a scheduler or the kernel does.
static bool was_stopped(int wait_status) {
    static const int signals[] = {SIGKILL, SIGTERM, SIGINT,  SIGHUP,  SIGQUIT,
                                  SIGXCPU, SIGXFSZ, SIGUSR1, SIGUSR2, SIGALRM};
    for (size_t i = 0; WIFSIGNALED(wait_status) && i < G_N_ELEMENTS(signals); i++) {
        if (WTERMSIG(wait_status) == signals[i])
            return true;
    }
    return false;
}

// A failure of the machine code or of LLVM itself goes first, as stock tools can show that.
static void judge_violation(const struct child_report *report, check_result *result) {
    g_autoptr(GBytes) packed = child_report_bytes(report, FIELD_COUNTEREXAMPLE);
    if (!packed || (verdict_is_finding(result->verdict) && result->stage > STAGE_OPTIMIZE))
        return;
    result->example = counterexample_unpack(packed);
    result->stage = MIN(result->stage, STAGE_OPTIMIZE);
    g_free(result->reason);
    conclude(result, VERDICT_WRONG_CODE, "%s", violation_sentence(result->example->violation));
    g_string_truncate(result->actual.output, 0);
    g_array_set_size(result->actual.deopt, 0);
    read_optimized_behaviour(report, result);
}

void judge(const struct job *job, const struct remains *remains, check_result *result) {
    const struct progress *progress = &remains->report.progress;
    read_facts(remains, result);
    if (progress->decided) {
        judge_decision(job, &remains->report, result);
    } else if (was_stopped(remains->end.wait_status)) {
        g_autofree char *death = death_text(remains->end.wait_status);
        conclude(result, VERDICT_TOO_LONG, "the check was stopped from outside by %s", death);
    } else if (progress->actor == ACTOR_PROGRAM) {
        judge_run(remains, result);
    } else {
        judge_death(job, remains, result);
    }
    judge_violation(&remains->report, result);
}
