#include "harness/triage/reproducer/bug_report.h"

#include "harness/baseline/baseline.h"
#include "harness/triage/reproducer/culprit_section.h"
#include "harness/triage/reproducer/version_table.h"
#include "harness/triage/stock/commands.h"
#include "harness/triage/violation/pair.h"
#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "oracles/check/explain.h"

#include <string.h>

enum { SHOWN_OUTPUT = 2000, SHOWN_FRAMES = 12, SHOWN_NOTE = 160 };

// Text in a paragraph or a table cell, where it must not become markup.
static void append_inline(GString *report, const char *text, size_t limit) {
    g_autofree char *line = one_line(text);
    const char *c = line;
    for (size_t shown = 0; *c && shown < limit; c = g_utf8_next_char(c), shown++) {
        if (strchr("\\`*_[]<>|&#~$", *c))
            g_string_append_c(report, '\\');
        g_string_append_len(report, c, g_utf8_next_char(c) - c);
    }
    if (*c)
        g_string_append(report, "...");
}

// A fence is longer than any run of backticks inside it.
static void append_fenced(GString *report, const char *language, const char *text) {
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '`');
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_printf(report, "%s%s\n%s%s%s\n\n", fence->str, language, valid,
                           g_str_has_suffix(valid, "\n") || !*valid ? "" : "\n", fence->str);
}

static void append_output(GString *report, const char *bytes, size_t size, size_t skipped) {
    g_autoptr(GString) text = g_string_new(skipped ? "...\n" : "");
    for (size_t i = skipped; i < MIN(size, skipped + SHOWN_OUTPUT); i++) {
        if (g_ascii_isprint(bytes[i]) || bytes[i] == '\n' || bytes[i] == '\t')
            g_string_append_c(text, bytes[i]);
        else
            g_string_append_printf(text, "\\x%02x", (unsigned char)bytes[i]);
    }
    if (size > skipped + SHOWN_OUTPUT)
        g_string_append(text, "\n...");
    append_fenced(report, "", text->str);
}

static void append_behaviour(GString *report, const char *label, const struct behaviour *behaviour,
                             size_t skipped) {
    g_autofree char *ending = ending_text(behaviour);
    bool prints = behaviour->output && behaviour->output->len;
    g_string_append_printf(report, "%s: %s, %s\n\n", label, ending,
                           prints ? "after printing" : "with no output.");
    if (prints)
        append_output(report, behaviour->output->str, behaviour->output->len, skipped);
    if (behaviour->deopt && behaviour->deopt->len) {
        g_autofree char *values = deopt_text(behaviour->deopt);
        g_string_append(report, "and with these deopt values in the stack maps:\n\n");
        append_output(report, values, strlen(values), 0);
    }
}

// How much of two long outputs to leave out, so that what is shown includes their difference.
static size_t common_start(const GString *one, const GString *other) {
    size_t same = 0;
    while (one && other && same < MIN(one->len, other->len) && one->str[same] == other->str[same])
        same++;
    return same > SHOWN_OUTPUT / 2 ? same - SHOWN_OUTPUT / 4 : 0;
}

static void append_behaviours(GString *report, const check_result *result) {
    size_t skipped = common_start(result->expected.output, result->actual.output);
    append_behaviour(report, "Expected", &result->expected, skipped);
    append_behaviour(report, "Actual", &result->actual, skipped);
}

static void append_counterexample(GString *report, const finding *found) {
    const check_result *result = found->result;
    g_string_append(report, "`opt` turns it into:\n\n");
    g_autofree char *output = printed_output(result);
    append_fenced(report, "llvm", output);
    g_string_append(report, "That does not refine the input: in ");
    g_autofree char *function = g_strconcat("@", result->example->function, NULL);
    append_inline(report, function, SHOWN_NOTE);
    g_string_append_printf(report, ", %s.\n\n", violation_sentence(result->example->violation));
    g_autofree char *example = counterexample_text(result->example, "");
    append_fenced(report, "", example);
    if (shows_behaviours(result))
        append_behaviours(report, result);
    if (found->excess)
        g_string_append_printf(report, "Without `%s` on %s, no counterexample is found.\n\n",
                               found->excess->name, found->excess->holder);
    g_string_append(report, "Both sides were run by an interpreter that tracks poison, provenance "
                            "and unwritten memory. The machine code need not show the fault.\n\n");
}

static void append_violation(GString *report, const finding *found) {
    append_counterexample(report, found);
    g_autofree char *pair = source_target_pair(found->source, found->result);
    if (pair) {
        g_string_append(report, "As a pair, for Alive2 or `diverge check`:\n\n");
        append_fenced(report, "llvm", pair);
    }
    if (found->native) {
        g_string_append(report, "It also shows at run time. `" NATIVE_STEM ".ll`, attached, adds a "
                                "`main`, and `" NATIVE_STEM ".sh` runs it with `opt`, `llc` and "
                                "`cc` alone.\n\n");
        append_behaviours(report, found->native_result);
    }
}

static void append_symptom(GString *report, const finding *found) {
    const check_result *result = found->result;
    g_string_append(report, "## What happens\n\n");
    if (result->example) {
        append_violation(report, found);
        return;
    }
    if (result->verdict == VERDICT_WRONG_CODE) {
        append_behaviours(report, result);
        g_string_append(report,
                        "The expected result comes from an interpreter that tracks poison, "
                        "provenance and unwritten memory. It found this run free of undefined "
                        "behaviour and of nondeterminism.\n\n");
        return;
    }
    append_inline(report, result->reason, SHOWN_OUTPUT);
    g_string_append(report, "\n\n");
    if (result->diagnostics && *result->diagnostics) {
        // The machine verifier prints the whole function before it says what is wrong.
        const char *complaint = strstr(result->diagnostics, "*** Bad machine code");
        append_output(report, result->diagnostics, strlen(result->diagnostics),
                      complaint ? (size_t)(complaint - result->diagnostics) : 0);
    }
    g_autoptr(GString) stack = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(result->stack->len, SHOWN_FRAMES); i++)
        g_string_append_printf(stack, "%s\n", (const char *)result->stack->pdata[i]);
    if (stack->len) {
        g_string_append(report, "The innermost frames that have names:\n\n");
        append_fenced(report, "", stack->str);
    }
}

static void append_commands(GString *report, const finding *found) {
    struct stock_commands commands = stock_commands_for(found->source, found->result);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; i < commands.opt->len; i++) {
        bool last = i + 1 == commands.opt->len && !commands.llc;
        g_string_append_printf(lines, "opt %s%s%s", (const char *)commands.opt->pdata[i],
                               i == 0 ? " repro.ll" : "",
                               !last               ? " |\n  "
                               : commands.compares ? " -S -o after.ll\n"
                                                   : " -disable-output\n");
    }
    if (commands.compares)
        g_string_append(lines, "diverge check repro.ll --after after.ll\n");
    if (commands.llc)
        g_string_append_printf(lines, "llc %s%s -o repro.o\n", commands.llc,
                               commands.opt->len ? "" : " repro.ll");
    if (commands.link)
        g_string_append_printf(lines, "cc repro.o %s%s -o repro\n",
                               commands.needs_runtime ? RUNTIME_FILE " " : "", commands.link);
    if (commands.environment)
        g_string_append_printf(lines, "%s ", commands.environment);
    if (commands.link)
        g_string_append(lines, "./repro\n");
    append_fenced(report, "sh", lines->str);
    if (commands.compares)
        g_string_append(report, "No stock tool judges refinement, so the last command needs "
                                "diverge. So does `repro.sh`, which exits 125 without it.\n\n");
    if (commands.needs_runtime)
        g_string_append(report, "`" RUNTIME_FILE "`, attached, holds a small moving collector that "
                                "reads the stack maps, and the helpers that libgcc lacks.\n\n");
    stock_commands_clear(&commands);
}

static void append_reproducer(GString *report, const finding *found) {
    g_string_append(report, "## Reproducer\n\n`repro.ll`:\n\n");
    g_autoptr(GBytes) bare = without_directives(found->source, "config|mutations");
    g_autofree char *module = source_text(bare);
    append_fenced(report, "llvm", g_strchug(module));
    append_commands(report, found);
    const char *format = found->stock == SCRIPT_BUG_SHOWN
                             ? "These commands show the bug with %s LLVM %u.\n\n"
                         : found->stock == SCRIPT_BUG_GONE
                             ? "**These commands did not show the bug** with %s LLVM %u; it was "
                               "seen only through libLLVM's C API.\n\n"
                             : "It was seen through libLLVM's C API. These commands were not "
                               "tried with %s LLVM %u.\n\n";
    g_string_append_printf(report, format,
                           *loaded_private_build() ? "the tools of this build of"
                                                   : "the stock tools of",
                           llvm_major());
    if (found->flaky)
        g_string_append(report, "It does not fail on every run.\n\n");
    if (found->ending != REDUCE_FINISHED || found->lost)
        g_string_append(report, "The reduction was stopped early, so this may not be minimal.\n\n");
}

static void append_wrong_code(GString *report, const struct marked_code *code) {
    if (!code->listing)
        return;
    g_string_append_printf(report, "## The wrong code\n\n%s\n\n", code->caption);
    append_fenced(report, "diff", code->listing);
}

static void append_wider_case(GString *report, const struct reach_evidence *reach) {
    g_autofree char *config = config_format(&reach->wider_result->config);
    g_string_append(report, "`" WIDER_FILE "`, attached, shows the same bug with ");
    append_inline(report, config, SHOWN_OUTPUT);
    g_string_append(report, ".\n\n");
}

static void append_reach(GString *report, const struct reach_evidence *reach) {
    static const char *const meanings[REACH_COUNT] = {
        [REACH_FRONT_END] =
            "A front end can: it shows in a default pipeline, with no hidden option.",
        [REACH_SUPPORTED] = "It is on a supported path, but no way from clang or rustc was found.",
        [REACH_OFF_PATH] = "It is off the usual paths.",
    };
    g_string_append_printf(report, "## Who can hit it\n\n%s", meanings[reach->rank]);
    if (reach->limit) {
        g_string_append(report, " It needs ");
        append_inline(report, reach->limit, SHOWN_NOTE);
        g_string_append_c(report, '.');
    }
    g_string_append(report, "\n\n");
    if (reach->wider)
        append_wider_case(report, reach);
    if (!reach->in_c)
        return;
    g_string_append(report, "`" C_FILE "`:\n\n");
    g_autoptr(GBytes) file = c_case_file(reach->in_c, C_FILE);
    g_autofree char *program = source_text(file);
    append_fenced(report, "c", program);
}

static void append_hidden_fault(GString *report, const struct blame *blame) {
    g_string_append_printf(report, ", in `%s`.", blame->pass);
    if (*blame->machine_complaint) {
        g_string_append(report,
                        " With `-verify-machineinstrs`, the first complaint comes after it: ");
        append_inline(report, blame->machine_complaint, SHOWN_NOTE);
        g_string_append_c(report, '.');
    }
    if (*blame->exposed_by)
        g_string_append_printf(
            report,
            " `-opt-bisect-limit` points to `%s`, which most likely only exposes "
            "the fault.",
            blame->exposed_by);
}

static void append_blame(GString *report, const finding *found) {
    const struct blame *blame = &found->blame;
    if (blame->stage == BLAME_UNKNOWN && !*blame->pass)
        return;
    g_string_append_printf(report, "## Where\n\nIn the %s", blamed_stage_name(blame->stage));
    if (blame->unoptimized) {
        g_string_append_printf(report,
                               ". It fails even with `-opt-bisect-limit=0`, so the fault is in a "
                               "step that cannot be skipped: `%s`, or else call lowering, register "
                               "allocation or frame lowering.",
                               blame->pass);
    } else if (*blame->machine_complaint || *blame->exposed_by) {
        append_hidden_fault(report, blame);
    } else if (*blame->pass) {
        g_string_append_printf(report, ", in `%s`.", blame->pass);
        if (*blame->complaint) {
            g_string_append(report,
                            " That pass leaves IR that does not verify, and a later one "
                            "fails on it. With `-verify-each`, `opt` stops there and says: ");
            append_inline(report, blame->complaint, SHOWN_OUTPUT);
        } else if (found->result->verdict == VERDICT_WRONG_CODE)
            g_string_append(report, " That is the first pass, by `-opt-bisect-limit`, after which "
                                    "the program is wrong.");
    } else {
        g_string_append_c(report, '.');
    }
    if (blame->stage == BLAME_BACK_END && found->result->verdict == VERDICT_WRONG_CODE &&
        found->result->optimized_verdict == VERDICT_AGREE)
        g_string_append(report, " The IR that enters the code generator is still correct.");
    g_string_append(report, "\n\n");
}

static const char *passes_or_fails(const struct version_row *row) {
    return row->verdict == VERDICT_AGREE ? "passes" : "fails";
}

// A private build may differ from a release by its patches, so it dates no regression.
static void append_private_build(GString *report, const struct version_row *own,
                                 const struct version_row *installed) {
    g_string_append_printf(report, "It %s on this build of LLVM %d", passes_or_fails(own),
                           (int)own->major);
    if (installed && installed->major == own->major) {
        const bool same = (own->verdict == VERDICT_AGREE) == (installed->verdict == VERDICT_AGREE);
        g_string_append_printf(report, " and %son the stock LLVM %s", same ? "" : "not ",
                               installed->llvm);
    }
    g_string_append(report, ". ");
}

static void append_history(GString *report, const GArray *versions) {
    const struct version_row *last = NULL; // Of the installed ones that could judge it.
    g_autoptr(GString) releases = g_string_new(NULL);
    bool has_private = false;
    for (unsigned i = 0; i < versions->len; i++) {
        const struct version_row *row = &g_array_index(versions, struct version_row, i);
        if (!verdict_is_decisive(row->verdict))
            continue;
        if (*row->build) {
            append_private_build(report, row, last);
            has_private = true;
            continue;
        }
        if (last && verdict_kind(last->verdict) != verdict_kind(row->verdict))
            g_string_append_printf(releases, "It %s between LLVM %d and %d. ",
                                   row->verdict == VERDICT_AGREE ? "stopped failing" : "regressed",
                                   (int)last->major, (int)row->major);
        last = row;
    }
    g_string_append(report, releases->str);
    if (last)
        g_string_append_printf(report, "It %s on %sLLVM %d, the newest %son which it was tried. ",
                               passes_or_fails(last), has_private ? "the stock " : "",
                               (int)last->major, has_private ? "installed one " : "");
}

static void append_versions(GString *report, const GArray *versions) {
    g_string_append(report, "## Versions\n\n| LLVM | Verdict | Note |\n|---|---|---|\n");
    for (unsigned i = 0; i < versions->len; i++) {
        const struct version_row *row = &g_array_index(versions, struct version_row, i);
        g_autofree char *llvm = llvm_label(row->llvm, row->build);
        g_string_append_printf(report, "| %s | %s%s | ", llvm,
                               row->broken ? "not checked" : verdict_name(row->verdict),
                               row->flaky ? " (flaky)" : "");
        if (row->verdict == VERDICT_INVALID_INPUT && !row->broken)
            g_string_append(report,
                            "This version does not parse or accept the IR or its options: ");
        append_inline(report, row->reason, SHOWN_NOTE);
        g_string_append(report, " |\n");
    }
    g_string_append_c(report, '\n');
    append_history(report, versions);
    g_string_append(report, "It was not checked against LLVM's issue tracker.\n");
}

static void append_baseline(GString *report, const finding *found) {
    if (found->baseline.novelty == NOVELTY_UNASKED)
        return;
    g_autofree char *label = baseline_label();
    g_autofree char *answer = answer_text(&found->baseline);
    g_string_append(report, "The baseline is ");
    append_inline(report, label, SHOWN_OUTPUT);
    g_string_append(report, ". This finding is ");
    append_inline(report, answer, SHOWN_OUTPUT);
    g_string_append(report, ".\n\n");
}

GBytes *bug_report(const finding *found, const GArray *versions) {
    g_autofree char *llvm = llvm_label(llvm_loaded()->version, loaded_private_build());
    GString *report = g_string_new("# ");
    append_inline(report, found->title, SHOWN_OUTPUT);
    g_string_append_printf(report,
                           "\n\n" REPORT_MARK DIVERGE_VERSION
                           ", found this on LLVM %s for x86-64 Linux. Its bucket is %s.\n\n",
                           llvm, found->id);
    append_baseline(report, found);
    append_reproducer(report, found);
    append_symptom(report, found);
    append_wrong_code(report, &found->wrong_code);
    append_blame(report, found);
    append_reach(report, &found->reach);
    append_culprits(report, (const char *const *)found->culprits,
                    (const char *const *)found->culprit_places,
                    found->culprits ? g_strv_length(found->culprits) : 0);
    append_versions(report, versions);
    return g_string_free_to_bytes(report);
}
