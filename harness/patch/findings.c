#include "harness/patch/findings.h"

#include "harness/baseline/baseline.h"
#include "harness/baseline/compiler.h"
#include "harness/campaign/overview.h"
#include "harness/patch/lit/missing_test.h"
#include "harness/triage/stock/commands.h"
#include "harness/triage/store/buckets.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/modules.h"
#include "oracles/check/compiler.h"
#include "oracles/check/options.h"
#include "oracles/check/sandbox.h"
#include "support/child.h"

#include <unistd.h>

#define MISSING_TEST "missing-test.ll"

enum { BASELINE_SECONDS = 20 };

// A child's copy of a reproducer, with the baseline at the other end of PEER_FD.
struct comparison {
    ir_case *parsed;
    struct config config;
    char *pipeline;
};

static bool start_comparison(struct comparison *comparison, GBytes *reproducer) {
    comparison->parsed = case_parse("reproducer", reproducer, NULL);
    const int server = comparison->parsed ? baseline_compiler_start(NULL) : -1;
    if (server < 0 || !sandbox_keep_peer(baseline_compiler_connect(server)))
        return false;
    comparison->config = config_as_run(&comparison->parsed->header.config);
    comparison->pipeline = case_pipeline(comparison->parsed->module, &comparison->config);
    baseline_configure(&comparison->config);
    return true;
}

static void optimize_with_baseline(void *reproducer, GString *reply) {
    struct comparison it;
    LLVMModuleRef optimized =
        start_comparison(&it, reproducer)
            ? baseline_optimized(it.parsed->module, it.pipeline, &(uint64_t){0})
            : NULL;
    g_string_append(reply, optimized ? LLVMPrintModuleToString(optimized) : "");
}

// A test of the code generator needs no driver, unless the driver's own code is what changed.
static void print_without_driver(void *reproducer, GString *reply) {
    struct comparison it;
    struct compiler compiler;
    if (!start_comparison(&it, reproducer) || *it.pipeline ||
        !compiler_start(&compiler, &it.config, "", NULL))
        return;
    LLVMModuleRef module = it.parsed->module, copy = module_clone(module);
    LLVMValueRef driver = LLVMGetNamedFunction(module, "main");
    g_autoptr(GBytes) theirs = baseline_assembly(module, "", &(uint64_t){0});
    compiler_adopt(&compiler, copy);
    LLVMMemoryBufferRef emitted = compiler_emit(&compiler, copy, LLVMAssemblyFile, NULL);
    g_autoptr(GBytes) ours = emitted ? buffer_bytes(emitted) : NULL;
    if (!driver || LLVMGetFirstUse(driver) || !theirs || !ours || g_bytes_equal(theirs, ours) ||
        hash_of_code(theirs, "main") != hash_of_code(ours, "main"))
        return;
    LLVMDeleteFunction(driver);
    FOR_EACH_FUNCTION(function, module) {
        LLVMSetLinkage(function, LLVMExternalLinkage);
    }
    module_remove_unused(module, true);
    g_autoptr(GBytes) text = case_print(it.parsed);
    g_string_append_len(reply, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
}

// NULL where the work gives nothing.
static char *text_from_child(child_work *work, GBytes *reproducer) {
    struct child_result child = child_run(work, reproducer, BASELINE_SECONDS);
    char *text = child.finished && child.reply->len ? g_strdup(child.reply->str) : NULL;
    child_result_clear(&child);
    return text;
}

static char *stock_command(GBytes *reproducer, const check_result *result) {
    struct stock_commands commands = stock_commands_for(reproducer, result);
    char *command = commands.opt->len
                        ? g_strconcat("opt ", (const char *)commands.opt->pdata[0], NULL)
                        : g_strconcat("llc ", commands.llc, NULL);
    stock_commands_clear(&commands);
    return command;
}

// A test is named for what it holds, not for how it once failed.
static char *topic_of(const char *title) {
    g_auto(GStrv) parts = g_strsplit(title, ": ", 3);
    return g_strdup(parts[0] && parts[1] ? parts[1] : title);
}

static struct missing_test make_missing_test(const bucket *filed, GBytes *reproducer,
                                             const struct patch_test *test, unsigned run_line) {
    struct check_options options = check_defaults();
    options.keep_optimized = true;
    g_autoptr(check_result) result = check_source("reproducer", reproducer, &options);
    g_autofree char *command = stock_command(reproducer, result);
    g_autofree char *opt = library_tool(baseline_library(), "opt");
    g_autofree char *llc = library_tool(baseline_library(), "llc");
    g_autofree char *right_ir = opt ? NULL : text_from_child(optimize_with_baseline, reproducer);
    g_autofree char *topic = topic_of(filed->title);
    g_autofree char *wrong_ir = result->optimized ? source_text(result->optimized) : NULL;
    g_autofree char *bare =
        filed->stage == BLAME_BACK_END ? text_from_child(print_without_driver, reproducer) : NULL;
    g_autoptr(GBytes) shown = bare ? g_bytes_new(bare, strlen(bare)) : g_bytes_ref(reproducer);
    return missing_test_for(&(struct missing_test_request){
        .reproducer = shown,
        .function = result->example ? result->example->function : NULL,
        .title = topic,
        .comment = *filed->example                         ? filed->example
                   : result->verdict == VERDICT_WRONG_CODE ? NULL
                                                           : result->reason,
        .test = test ? test->text : NULL,
        .run_line = run_line,
        .command = command,
        .opt = opt,
        .llc = llc,
        .right_ir = right_ir,
        .wrong_ir = wrong_ir,
    });
}

static bool add_missing_test(const bucket *filed, const char *path, const patch_tests *tests,
                             GString *out, GError **error) {
    g_autoptr(GBytes) reproducer = source_read(path, error);
    if (!reproducer)
        return false;
    unsigned run_line = 0;
    const struct patch_test *test = patch_test_behind(tests, reproducer, &run_line);
    const struct missing_test missing = make_missing_test(filed, reproducer, test, run_line);
    g_autofree char *text = missing.text;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *target = g_build_filename(folder, MISSING_TEST, NULL);
    g_string_append_printf(out, "  report: %s/report.md\n  missing test: %s", folder, target);
    g_autofree char *home = test ? one_line(test->path) : NULL;
    if (test && missing.is_whole)
        g_string_append_printf(out, ", to put beside %s", home);
    else if (test && missing.before_line)
        g_string_append_printf(out, ", to insert before line %u of %s", missing.before_line, home);
    else if (test)
        g_string_append_printf(out, ", to append to %s", home);
    g_string_append_c(out, '\n');
    return write_file(target, text, -1, error);
}

static void append_indented(GString *out, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *plain = one_line(*line);
        if (*plain)
            g_string_append_printf(out, "  %*s%s\n", (int)strspn(*line, " "), "", plain);
    }
}

static bool describe(const char *folder, const bucket *listed, const patch_tests *tests,
                     GString *out, GError **error) {
    const struct description *smallest = &listed->entry.smallest;
    g_autofree char *title = bucket_title(listed);
    g_autofree char *path = g_build_filename(folder, listed->path, NULL);
    g_string_append_printf(out, "%s\n", title);
    append_indented(out, *listed->example ? listed->example : smallest->reason);
    const bool is_new = entry_novelty(&listed->entry) == NOVELTY_NEW;
    g_autofree char *answer = answer_text(&smallest->baseline);
    if (!is_new)
        append_indented(out, answer);
    g_autofree char *culprit = first_culprit(listed);
    if (*culprit)
        g_string_append_printf(out, "  likely in: %s\n", culprit);
    g_string_append_printf(out, "  case: %s\n", path);
    const bool is_written =
        !is_new || !bucket_is_reduced(listed) || add_missing_test(listed, path, tests, out, error);
    g_string_append_c(out, '\n');
    return is_written;
}

bool describe_findings(const char *folder, const patch_tests *tests, GString *out,
                       struct finding_counts *counts, GError **error) {
    g_autoptr(GPtrArray) buckets = buckets_list(folder);
    *counts = (struct finding_counts){0};
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *listed = buckets->pdata[i];
        const enum novelty novelty = entry_novelty(&listed->entry);
        if (novelty == NOVELTY_FIXED) {
            g_autofree char *title = bucket_title(listed);
            g_string_append_printf(out, "Fixed since an earlier run: %s\n\n", title);
        }
        if (novelty != NOVELTY_NEW && novelty != NOVELTY_UNDECIDED)
            continue;
        ++*(novelty == NOVELTY_NEW ? &counts->new : &counts->undecided);
        if (!describe(folder, listed, tests, out, error))
            return false;
    }
    return true;
}
