#include "harness/triage/reproducer/lit.h"

#include "harness/triage/reproducer/version_table.h"
#include "harness/triage/stock/commands.h"
#include "harness/triage/violation/pair.h"
#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "oracles/check/explain.h"

#include <string.h>

enum { MOST_CHECKED_BYTES = 4000 };

// What lit or FileCheck would take for a directive or a pattern.
#define DIRECTIVE_PATTERN "[A-Z]{3}[:.]|CHECK"

struct test {
    GString *runs, *checks;
    char *prefix; // FileCheck's; one that the module's text does not contain.
};

// lit reads a lone % as the start of a substitution.
static void append_arguments(GString *runs, const char *arguments) {
    g_autoptr(GString) escaped = g_string_new(arguments);
    g_string_replace(escaped, "%", "%%", 0);
    g_string_append(runs, escaped->str);
}

static void append_filecheck(struct test *test) {
    g_string_append(test->runs, " | FileCheck %s");
    if (!g_str_equal(test->prefix, "CHECK"))
        g_string_append_printf(test->runs, " --check-prefix=%s", test->prefix);
}

static void append_compilation(struct test *test, const struct stock_commands *commands,
                               const check_result *result) {
    g_autofree char *limit = result->verdict == VERDICT_COMPILER_HANG
                                 ? g_strdup_printf("timeout %u ", compile_seconds())
                                 : g_strdup("");
    g_string_append(test->runs, "; RUN: ");
    for (unsigned i = 0; i < commands->opt->len; i++) {
        bool last = i + 1 == commands->opt->len && !commands->llc;
        g_string_append_printf(test->runs, "%sopt ", limit);
        append_arguments(test->runs, commands->opt->pdata[i]);
        g_string_append_printf(test->runs, "%s%s", i == 0 ? " < %s" : "",
                               !last                ? " \\\n; RUN:   | "
                               : commands->compares ? " -S"
                                                    : " -disable-output\n");
    }
    if (commands->llc) {
        g_string_append_printf(test->runs, "%sllc ", limit);
        append_arguments(test->runs, commands->llc);
        g_string_append_printf(test->runs, "%s -o %%t.o\n", commands->opt->len ? "" : " < %s");
    }
}

static void append_rejection(struct test *test) {
    g_string_append(test->runs, "; RUN: not opt -passes=verify -disable-output < %s 2>&1");
    append_filecheck(test);
    g_string_append_c(test->runs, '\n');
    g_string_append_printf(test->checks, "; %s: error:\n", test->prefix);
}

static bool can_be_check_lines(const GString *text) {
    return text->len <= MOST_CHECKED_BYTES && strlen(text->str) == text->len &&
           !g_regex_match_simple(DIRECTIVE_PATTERN "|[^\\n -~]|\\{\\{|\\[\\[|\\A\\n", text->str,
                                 G_REGEX_RAW, 0);
}

// Finishes a RUN line with a check that its output is exactly `expected`, which ends a line.
static void append_comparison(struct test *test, const GString *expected) {
    if (!can_be_check_lines(expected)) {
        g_autofree char *sum = g_compute_checksum_for_data(
            G_CHECKSUM_SHA256, (const guchar *)expected->str, expected->len);
        g_string_append(test->runs, " | sha256sum");
        append_filecheck(test);
        g_string_append_c(test->runs, '\n');
        g_string_append_printf(test->checks, "; %s: %s\n", test->prefix, sum);
        return;
    }
    append_filecheck(test);
    g_string_append(test->runs,
                    " --match-full-lines --strict-whitespace --implicit-check-not={{.}}\n");
    g_auto(GStrv) lines = g_strsplit(expected->str, "\n", -1);
    for (unsigned i = 0; lines[i + 1]; i++) {
        const char *kind = i == 0 ? "" : *lines[i] ? "-NEXT" : "-EMPTY";
        g_string_append_printf(test->checks, "; %s%s:%s\n", test->prefix, kind, lines[i]);
    }
}

// lit has no feature for what the host's CPU can do.
static void append_requirements(struct test *test, const struct config *config) {
    g_string_append(
        test->runs,
        "; REQUIRES: x86-registered-target, native, system-linux, target=x86_64{{.*}}\n");
    if (!g_str_equal(config->cpu, config_default().cpu) || *config->features)
        g_string_append(test->runs, "; The host's CPU needs the features that llc is given.\n");
}

static void append_run(struct test *test, const struct stock_commands *commands,
                       const check_result *result) {
    g_string_append_printf(test->runs, "; RUN: cc %%t.o %s%s -o %%t\n",
                           commands->needs_runtime ? "%S/" RUNTIME_FILE " " : "", commands->link);
    g_autoptr(GString) expected =
        g_string_new_len(result->expected.output->str, (gssize)result->expected.output->len);
    // A failing command fails the test by itself, so the status is printed only if it must differ
    // from 0 or would be the only thing to check.
    bool plain = shell_status(&result->expected) == 0 && !commands->environment && expected->len &&
                 expected->str[expected->len - 1] == '\n';
    g_autofree char *program = g_strdup_printf("timeout %u ", 5 * run_seconds(result));
    if (plain) {
        g_string_append_printf(test->runs, "; RUN: %s%%t", program);
    } else if (commands->environment) {
        g_autofree char *values = deopt_text(result->expected.deopt);
        g_string_append_printf(test->runs,
                               "; RUN: env %s sh -c '%s%%t 2>%%t.err; echo \"exit status $?\"; "
                               "grep ^deopt %%t.err'",
                               commands->environment, program);
        g_string_append_printf(expected, "exit status %d\n%s", shell_status(&result->expected),
                               values);
    } else {
        g_string_append_printf(test->runs, "; RUN: sh -c '%s%%t; echo \"exit status $?\"'",
                               program);
        g_string_append_printf(expected, "exit status %d\n", shell_status(&result->expected));
    }
    g_string_append(test->runs, " \\\n; RUN:  ");
    append_comparison(test, expected);
}

char *example_comments(const counterexample *example) {
    GString *comments = g_string_new(NULL);
    if (!example)
        return g_string_free(comments, false);
    g_autofree char *text = counterexample_text(example, "");
    g_autofree char *whole = g_strdup_printf("in @%s\n%s", example->function, text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(whole), "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *plain = one_line(*line);
        if (!g_str_equal(plain, "example:"))
            g_string_append_printf(comments, "; " EXAMPLE_KEY ": %s\n", plain);
    }
    return g_string_free(comments, false);
}

// IR as a FileCheck pattern. What opt numbers, or prints beside a label, may be anything, and so
// may undef, which LLVM's tests must not spell.
static void append_pattern(GString *checks, const char *text) {
    static const char *const rules[][2] = {
        {"\\{(?=\\{)|\\[(?=\\[)", "{{\\\\\\0}}"},
        {"([#!])\\d+", "{{\\1[0-9]+}}"},
        {"(?<= )undef\\b", "{{[a-z]+}}"},
        {"\\n\\}\\n\\s*", "{{[[:space:]]+.[[:space:]]+(;.*[[:space:]]+)?}}"},
        {"(?:(?<=:)| \\{)\\n\\s*", "{{.*[[:space:]]+}}"},
        {"\\n\\n(?=de)", "{{[[:space:]]+(;.*[[:space:]]+)?}}"},
        {"\\s*\\n\\s*", "{{[[:space:]]+}}"},
    };
    g_autofree char *pattern = g_strstrip(g_strdup(text));
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(GRegex) regex = g_regex_new(rules[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *old = pattern;
        pattern = g_regex_replace(regex, old, -1, 0, rules[i][1], 0, NULL);
    }
    g_string_append_printf(checks, "%s\n", pattern);
}

// Whether a pattern matches nothing but the fault: neither the rest of the output, nor the input as
// a fixed pass might leave it.
static bool singles_out(const char *pattern, const char *module, const char *output) {
    const char *first = strstr(output, pattern);
    return first && !strstr(first + 1, pattern) && !strstr(module, pattern);
}

// The excess promise with as little of its line as will do, since a fix may change names; or NULL.
static char *excess_pattern(const excess *extra, const char *module, const char *output) {
    const char *line = extra->line, *assignment = *line == ' ' ? strstr(line, " = ") : NULL;
    const char *end = line + extra->end;
    const char *start = *line != ' ' ? line + extra->start
                        : assignment ? assignment + strlen(" = ")
                                     : line;
    g_autofree char *part =
        g_strstrip(g_strndup(start, end + (*line == ' ' ? strcspn(end, "%") : 0) - start));
    if (singles_out(part, module, output))
        return g_steal_pointer(&part);
    return *line == ' ' && singles_out(line, module, output) ? g_strdup(line) : NULL;
}

// The function's instructions if they have changed, or else all the definitions.
static char *wrong_code(const char *output, const char *module, const char *function) {
    g_autofree char *name = g_regex_escape_string(function, -1);
    g_autofree char *pattern =
        g_strdup_printf("^define [^@]*@\"?%s\"?\\(.*\\n(?:\\S+:\\n)?((?s:.*?))\\n\\}", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *body =
        g_regex_match(regex, output, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    if (body && singles_out(body, module, output))
        return g_steal_pointer(&body);
    const char *first = strstr(output, "define "), *last = g_strrstr(output, "\n}");
    return first && last ? g_strndup(first, last - first) : g_strdup(output);
}

// The right output cannot be known, so the test forbids the wrong one.
static void append_wrong_output(struct test *test, const char *module, const check_result *result,
                                const excess *extra) {
    append_filecheck(test);
    g_string_append_c(test->runs, '\n');
    g_autofree char *output = printed_output(result);
    g_autofree char *wrong = extra ? excess_pattern(extra, module, output) : NULL;
    g_string_append_printf(test->checks,
                           "; This only forbids %s. Once the bug is fixed,\n"
                           "; delete it and run llvm/utils/update_test_checks.py on this file.\n",
                           wrong ? "the promise that does not hold" : "today's wrong output");
    if (!wrong)
        wrong = wrong_code(output, module, result->example->function);
    g_string_append_printf(test->checks, "; %s-NOT: ", test->prefix);
    append_pattern(test->checks, wrong);
}

GBytes *lit_test(GBytes *source, const check_result *result, const excess *extra,
                 const char *title) {
    g_autoptr(GBytes) bare =
        without_directives(source, "config|expect-verifier|mutations|" EXAMPLE_KEY);
    g_autofree char *module = source_text(bare);
    g_autofree char *summary = one_line(title);
    g_autofree char *llvm = llvm_label(llvm_loaded()->version, loaded_private_build());
    g_autofree char *advice =
        *loaded_private_build()
            ? g_strdup_printf("; Run it with the tools of LLVM %s, on which it was found.\n", llvm)
            : g_strdup("");
    g_autofree char *comments = example_comments(result->example);
    // LLVM's check for new uses of undef reads comments too.
    g_autoptr(GRegex) undef = g_regex_new("\\bundef\\b", G_REGEX_RAW, 0, NULL);
    g_autofree char *example =
        g_regex_replace_literal(undef, comments, -1, 0, "indeterminate", 0, NULL);
    g_autofree char *body =
        g_strdup_printf(TEST_MARK "%s\n%s%s\n%s", summary, advice, example, g_strchug(module));

    struct test test = {g_string_new(NULL), g_string_new(NULL), g_strdup("CHECK")};
    for (unsigned i = 1; strstr(body, test.prefix); i++) {
        g_free(test.prefix);
        test.prefix = g_strdup_printf("OUTPUT%u", i);
    }
    struct stock_commands commands = stock_commands_for(source, result);
    if (commands.link)
        append_requirements(&test, &result->config);
    if (commands.must_reject)
        append_rejection(&test);
    else
        append_compilation(&test, &commands, result);
    if (commands.compares)
        append_wrong_output(&test, module, result, extra);
    if (commands.link)
        append_run(&test, &commands, result);
    stock_commands_clear(&commands);

    // lit finds its keywords anywhere in a line, even in a string constant.
    if (g_regex_match_simple(DIRECTIVE_PATTERN "|REQUIRES", body, G_REGEX_RAW, 0))
        g_string_append(test.runs, "; END.\n");
    g_string_append_printf(test.runs, "\n%s%s%s", test.checks->str, test.checks->len ? "\n" : "",
                           body);
    g_string_free(test.checks, true);
    g_free(test.prefix);
    return g_string_free_to_bytes(test.runs);
}
