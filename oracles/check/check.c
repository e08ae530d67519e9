#include "oracles/check/check.h"

#include "ir/case/case.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/judge.h"
#include "oracles/check/options.h"
#include "oracles/check/resident.h"
#include "oracles/check/sandbox.h"
#include "oracles/check/warm.h"
#include "oracles/native/symbols.h"
#include "oracles/x86/intrinsics.h"
#include "oracles/x86/processor.h"
#include "support/error.h"

#include <errno.h>
#include <unistd.h>

enum {
    COMPILE_MILLISECONDS = 10000,
    RUN_MILLISECONDS = 500,
    REFINEMENT_INPUTS = 30000,
    DIAGNOSTICS_LIMIT = 1 << 20
};

static const char empty_program[] = "define i32 @main() {\n  ret i32 0\n}\n";

struct check_options check_defaults(void) {
    return (struct check_options){
        .limits = GENEROUS_LIMITS,
        .compile_ms = COMPILE_MILLISECONDS,
        .run_ms = RUN_MILLISECONDS,
        .refines = true,
        .inputs = REFINEMENT_INPUTS,
        .last_stage = STAGE_RUN,
        .bisect_limit = -1,
        .garbage = 0xa5,
    };
}

// All that the sandbox would keep a child from doing for itself.
static void prepare(void) {
    sandbox_prepare();
    crash_handler_prepare();
    runtime_prepare();
    processor_prepare();
}

void check_warm_up(void) {
    static bool warm;
    if (warm)
        return;
    warm = true;
    prepare();
    llvm_option_names();
    x86_intrinsics(&(unsigned){0});
    warm_llvm();
    warm_library_pages();
    warm_fill_holes();
}

void check_keep_child(void) {
    prepare();
    resident_start();
}

void check_release_child(void) {
    resident_stop();
}

// Of a long text, the end: that is where a crash or a bisection leaves its last words.
static char *read_text(int file, off_t start, off_t end) {
    start = MAX(start, end - DIAGNOSTICS_LIMIT);
    char *text = g_malloc(MAX(end - start, 0) + 1);
    const ssize_t size = end > start ? pread(file, text, end - start, start) : 0;
    for (ssize_t i = 0; i < size; i++)
        text[i] = text[i] ? text[i] : ' ';
    text[MAX(size, 0)] = '\0';
    return text;
}

static check_result *read_result(const struct job *job, const struct channels *channels,
                                 const struct child_end *end) {
    struct remains remains = {child_report_read(channels->report), channels->capture, *end, NULL};
    const off_t size = lseek(channels->diagnostics, 0, SEEK_END);
    struct crash crash;
    const off_t passes_at = child_report_crash(&remains.report, &crash) ? crash.passes_at : size;
    g_autofree char *running_passes = read_text(channels->diagnostics, passes_at, size);
    remains.running_passes = running_passes;
    check_result *result = check_result_new(VERDICT_AGREE, NULL);
    result->config = *job->config;
    g_free(result->diagnostics);
    result->diagnostics = read_text(channels->diagnostics, 0, passes_at);
    judge(job, &remains, result);
    g_free(remains.report.file);
    return result;
}

static check_result *check_in_new_child(struct job *job) {
    prepare();
    if (*job->config->flags)
        llvm_option_names();
    struct channels channels;
    const pid_t child = channels_open(&channels) ? fork_checker(&channels, -1) : -1;
    if (child == 0) {
        warm_heap();
        job->capture = channels.capture;
        run_stages(job);
    }
    struct child_end end;
    check_result *result;
    if (child > 0 && await_checker(child, &end)) {
        result = read_result(job, &channels, &end);
    } else {
        g_autofree char *reason = g_strconcat("cannot run a process: ", g_strerror(errno), NULL);
        result = check_result_new(VERDICT_TOO_LONG, reason);
        result->config = *job->config;
    }
    channels_close(&channels);
    return result;
}

// A finding must show in a new child, as it will for whoever checks it next. A hang is spared that
// here: it takes too long, and triage tries it again anyway.
static check_result *run_job(struct job *job) {
    struct child_end end;
    const struct channels *channels = resident_run(job, &end);
    g_autoptr(check_result) result = channels ? read_result(job, channels, &end) : NULL;
    if (channels)
        resident_finish();
    if (result && (job->options->is_tentative || !verdict_is_finding(result->verdict) ||
                   result->verdict == VERDICT_COMPILER_HANG))
        return g_steal_pointer(&result);
    return check_in_new_child(job);
}

static struct behaviour empty_behaviour(void) {
    return (struct behaviour){.output = g_string_new(NULL),
                              .deopt = g_array_new(false, false, sizeof(struct deopt_value))};
}

check_result *check_result_new(enum verdict verdict, const char *reason) {
    check_result *result = g_new0(check_result, 1);
    result->expected = empty_behaviour();
    result->actual = empty_behaviour();
    result->stack = g_ptr_array_new_with_free_func(g_free);
    result->optimized_verdict = VERDICT_UNSUPPORTED;
    result->verdict = verdict;
    result->reason = g_strdup(reason);
    result->config = config_default();
    result->diagnostics = g_strdup("");
    return result;
}

static check_result *check_once(const char *name, GBytes *source,
                                const struct check_options *options) {
    struct case_header header;
    g_autoptr(GError) error = NULL;
    if (!source_header(name, source, &header, &error))
        return check_result_new(VERDICT_INVALID_INPUT, error->message);
    return run_job(&(struct job){.name = name,
                                 .source = source,
                                 .config = options->config ? options->config : &header.config,
                                 .expectation = header.expectation,
                                 .rule = header.rule,
                                 .options = options});
}

static check_result *check_empty_program(const struct config *config, enum stage last_stage) {
    g_autoptr(GBytes) source = g_bytes_new_static(empty_program, strlen(empty_program));
    struct check_options options = check_defaults();
    options.config = config;
    options.last_stage = last_stage;
    return check_once("configuration", source, &options);
}

// As machine passes do in an IR pipeline. A reducer asks about one configuration again and again.
static bool crashes_on_anything(const struct config *config) {
    static char *asked;
    static bool answer;
    g_autofree char *text = config_format(config);
    if (g_strcmp0(asked, text) != 0) {
        g_autoptr(check_result) result = check_empty_program(config, STAGE_CODEGEN);
        answer = result->verdict == VERDICT_COMPILER_CRASH;
        g_free(asked);
        asked = g_steal_pointer(&text);
    }
    return answer;
}

check_result *check_source(const char *name, GBytes *source, const struct check_options *options) {
    check_result *result = check_once(name, source, options);
    if (result->verdict == VERDICT_COMPILER_CRASH && crashes_on_anything(&result->config)) {
        result->verdict = VERDICT_UNSUPPORTED;
        g_free(result->reason);
        result->reason = g_strdup("LLVM crashes on even an empty program under this configuration");
    }
    return result;
}

static void clear_behaviour(struct behaviour *behaviour) {
    if (behaviour->output)
        g_string_free(behaviour->output, true);
    g_clear_pointer(&behaviour->deopt, g_array_unref);
}

void check_result_free(check_result *result) {
    if (!result)
        return;
    clear_behaviour(&result->expected);
    clear_behaviour(&result->actual);
    counterexample_free(result->example);
    g_strfreev(result->left_out);
    g_free(result->reason);
    g_free(result->message);
    g_free(result->pass);
    g_free(result->diagnostics);
    g_free(result->patch_sites);
    g_clear_pointer(&result->stack, g_ptr_array_unref);
    g_clear_pointer(&result->optimized, g_bytes_unref);
    g_clear_pointer(&result->object, g_bytes_unref);
    g_clear_pointer(&result->hook_report, g_bytes_unref);
    g_free(result);
}

bool check_config(const struct config *config, GError **error) {
    g_autoptr(check_result) result = check_empty_program(config, STAGE_OPTIMIZE);
    return result->verdict != VERDICT_INVALID_INPUT || fail_with(error, "%s", result->reason);
}
