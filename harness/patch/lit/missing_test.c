#include "harness/patch/lit/missing_test.h"

#include "harness/patch/lit/check_lines.h"
#include "harness/patch/lit/checked_runs.h"
#include "harness/patch/lit/fragment.h"
#include "harness/patch/lit/subset.h"
#include "ir/case/directives.h"

#include <string.h>

// What a RUN line gives for the fragment.
struct expectation {
    const struct checked_run *run;
    char *output; // NULL if it is not known.
    outline *module;
    char *checks; // For the function at hand.
    bool is_covered;
};

struct writer {
    const struct missing_test_request *request;
    const outline *test;
    struct fragment fragment;
    struct check_style style;
    struct expectation *expectations; // The RUN line that shows the bug is the first.
    unsigned count;
};

static struct check_style style_of(const char *test) {
    const char *start = strstr(test, "UTC_ARGS:");
    g_autofree char *line = start ? g_strndup(start, strcspn(start, "\n")) : g_strdup("");
    const char *version = strstr(line, "--version");
    return (struct check_style){
        .version = version ? g_ascii_strtoull(version + strlen("--version") + 1, NULL, 10) : 1,
        .has_signature = strstr(line, "--function-signature"),
        .test = test,
    };
}

static char *clean_text(GBytes *source) {
    g_autoptr(GBytes) clean = source_clean("", source, NULL);
    return source_text(clean ? clean : source);
}

// The test with the fragment, less the functions that would only take time or crash the baseline.
static char *module_to_compile(const struct writer *writer) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const outline *added = writer->fragment.module;
    for (unsigned i = 0; i < added->entities->len; i++) {
        const struct entity *entity = added->entities->pdata[i];
        if (entity->kind == ENTITY_DEFINITION)
            g_strv_builder_add(names, entity->symbol + 1);
    }
    g_auto(GStrv) functions = g_strv_builder_end(names);
    g_autofree char *text = g_strconcat(writer->test->text, "\n", added->text, NULL);
    g_autoptr(GBytes) whole = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) part = test_with_only(whole, functions);
    return source_text(part);
}

// With the fragment's names for functions and globals, and named values as the fragment has them.
static char *renamed_output(const struct writer *writer, const char *ir) {
    g_autoptr(outline) output = outline_new(ir);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < output->entities->len; i++) {
        const struct entity *entity = output->entities->pdata[i];
        if (entity->kind != ENTITY_DEFINITION)
            continue;
        g_autofree char *function = with_named_values(output, entity);
        append_renamed(text, function, function + strlen(function), writer->fragment.renaming);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

// The RUN line that shows the bug may have no FileCheck.
static bool first_shows_bug(const struct writer *writer) {
    unsigned line = writer->request->test ? writer->request->run_line : 0;
    return writer->count && (!line || writer->expectations[0].run->line == line);
}

static void find_expectations(struct writer *writer, const GArray *runs) {
    const struct missing_test_request *request = writer->request;
    writer->count = runs->len;
    writer->expectations = g_new0(struct expectation, runs->len + 1);
    g_autofree char *module = module_to_compile(writer);
    for (unsigned i = 0; i < runs->len; i++) {
        struct expectation *expectation = &writer->expectations[i];
        expectation->run = &g_array_index(runs, struct checked_run, i);
        expectation->output = run_output(expectation->run, module, request->opt, request->llc);
        if (expectation->run->line == request->run_line) {
            struct expectation first = writer->expectations[0];
            writer->expectations[0] = *expectation;
            *expectation = first;
        }
    }
    struct expectation *first = writer->expectations;
    if (first_shows_bug(writer) && !first->output && !first->run->is_llc && request->right_ir)
        first->output = renamed_output(writer, request->right_ir);
    for (unsigned i = 0; i < runs->len; i++)
        if (first[i].output && !first[i].run->is_llc)
            first[i].module = outline_new(first[i].output);
}

static bool uses_prefix(const struct expectation *expectation, const char *prefix) {
    return g_strv_contains((const char *const *)expectation->run->prefixes, prefix);
}

// The RUN lines that share a prefix must all pass its checks, and must have no others.
static bool can_use(const struct writer *writer, const char *prefix, const char *checks,
                    bool trusts_unknown) {
    for (unsigned i = 0; i < writer->count; i++) {
        const struct expectation *other = &writer->expectations[i];
        if (uses_prefix(other, prefix) &&
            (other->is_covered ||
             (other->output ? g_strcmp0(other->checks, checks) != 0 : !trusts_unknown)))
            return false;
    }
    return true;
}

static bool cover(struct writer *writer, GString *text, const struct expectation *expectation,
                  bool trusts_unknown) {
    for (GStrv prefix = expectation->run->prefixes; expectation->checks && *prefix; prefix++) {
        if (!can_use(writer, *prefix, expectation->checks, trusts_unknown))
            continue;
        for (unsigned i = 0; i < writer->count; i++)
            writer->expectations[i].is_covered |= uses_prefix(&writer->expectations[i], *prefix);
        g_autoptr(GString) checks = g_string_new(expectation->checks);
        g_string_replace(checks, PREFIX_PLACE, *prefix, 0);
        if (text->len && !g_str_has_suffix(text->str, ";\n"))
            g_string_append(text, ";\n");
        g_string_append(text, checks->str);
        return true;
    }
    return false;
}

// `is_guess` is set if they also apply to a RUN line whose output is not known.
static char *checks_for(struct writer *writer, const char *symbol, bool *is_guess) {
    for (unsigned i = 0; i < writer->count; i++) {
        struct expectation *each = &writer->expectations[i];
        g_free(each->checks);
        each->checks = each->module   ? ir_check_lines(each->module, symbol, &writer->style)
                       : each->output ? assembly_check_lines(each->output, symbol)
                                      : NULL;
        each->is_covered = false;
    }
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < writer->count; i++)
        if (!cover(writer, text, &writer->expectations[i], false) && i == 0)
            *is_guess |= cover(writer, text, writer->expectations, true);
    return g_string_free(text, false);
}

// lit and FileCheck find their keywords anywhere in a line.
static void append_comment(GString *text, const char *comment) {
    g_autoptr(GRegex) keyword =
        g_regex_new("(?<=[A-Z0-9}])(?=:)|(?<=END)(?=\\.)", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *plain = one_line(*line);
        g_autofree char *inert = g_regex_replace_literal(keyword, plain, -1, 0, " ", 0, NULL);
        if (*g_strchomp(inert))
            g_string_append_printf(text, "; %s\n", inert);
    }
}

static void append_function(struct writer *writer, struct missing_test *result, GString *text,
                            const struct entity *function) {
    bool is_guess = false;
    g_autofree char *checks = checks_for(writer, function->symbol, &is_guess);
    if (g_str_equal(function->symbol, writer->fragment.function)) {
        const struct expectation *first = writer->expectations;
        result->has_checks = first_shows_bug(writer) && first->is_covered;
        append_comment(text, writer->request->comment ? writer->request->comment : "");
        if (!result->has_checks || is_guess)
            g_string_append_printf(text, "; Once the bug is fixed, run utils/%s for %s.\n",
                                   first->run && first->run->is_llc ? "update_llc_test_checks.py"
                                                                    : "update_test_checks.py",
                                   is_guess ? "the other runs" : "the checks");
    }
    const char *body = body_start(function);
    g_string_append_printf(text, "%.*s\n%s", (int)(body - function->start), function->start,
                           checks);
    body += *body == '\n';
    g_string_append_len(text, body, function->end - body);
    writer->style.is_called = true;
}

// The first check of what is printed after every function: attribute groups, metadata, or a section
// of data. NULL if there is none.
static const char *closing_checks(const outline *test) {
    g_autoptr(GRegex) closing =
        g_regex_new("^(;\\.\\n)?;+ *[\\w-]+:[ \\t]*(attributes |\\.section\\b|.*_StackMaps|"
                    "(![\\w.]+|!?\\[\\[\\w+(:\\S+)?\\]\\]) = (distinct )?!)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int offset;
    return g_regex_match(closing, test->text, 0, &match) &&
                   g_match_info_fetch_pos(match, 0, &offset, NULL)
               ? test->text + offset
               : NULL;
}

// Whether a function's checks can stand after those of the others, and before the closing ones.
static bool has_room(const outline *test) {
    const char *closing = closing_checks(test);
    for (unsigned i = 0; closing && i < test->entities->len; i++) {
        const struct entity *entity = test->entities->pdata[i];
        if (entity->kind == ENTITY_DEFINITION && entity->end > closing)
            return false;
    }
    return true;
}

static unsigned line_of_closing_checks(const outline *test) {
    const char *closing = closing_checks(test);
    if (!closing)
        return 0;
    unsigned line = 1;
    for (const char *at = test->text; at < closing; at++)
        line += *at == '\n';
    return line;
}

static char *empty_test(const char *command, const outline *reproducer) {
    bool is_llc = g_str_has_prefix(command, "llc") || strstr(command, "| llc");
    const char *pipe = command + strcspn(command, "|");
    g_autofree char *first = g_strchomp(g_strndup(command, pipe - command));
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "; NOTE: Assertions have been autogenerated by utils/update_%stest_checks.py "
                    "UTC_ARGS: --version 5\n; RUN: %s < %%s%s%s%s | FileCheck %%s\n",
                    is_llc ? "llc_" : "", first, *pipe ? " " : "", pipe, is_llc ? "" : " -S");
    const char *gap = "\n";
    for (unsigned i = 0; i < reproducer->entities->len; i++) {
        const struct entity *entity = reproducer->entities->pdata[i];
        if (entity->kind != ENTITY_TARGET)
            continue;
        g_string_append_printf(text, "%s%.*s\n", gap, (int)(entity->end - entity->start),
                               entity->start);
        gap = "";
    }
    return g_string_free(text, false);
}

static struct missing_test write_test(const struct missing_test_request *request) {
    g_autofree char *reproducer_text = clean_text(request->reproducer);
    g_autoptr(outline) reproducer = outline_new(reproducer_text);
    g_autofree char *test_text =
        request->test ? clean_text(request->test) : empty_test(request->command, reproducer);
    g_autoptr(outline) test = outline_new(test_text);
    g_autoptr(GBytes) test_source = g_bytes_new(test_text, strlen(test_text));
    g_autoptr(GArray) runs = checked_runs(test_source);
    struct writer writer = {
        .request = request,
        .test = test,
        .fragment = fragment_for(reproducer, test, request->function, request->title),
        .style = style_of(test_text),
    };
    g_autofree char *wrong_ir = renamed_output(&writer, request->wrong_ir ? request->wrong_ir : "");
    g_autoptr(outline) wrong = outline_new(wrong_ir);
    writer.style.wrong = wrong;
    find_expectations(&writer, runs);

    struct missing_test result = {.is_whole = !request->test,
                                  .before_line = line_of_closing_checks(test)};
    GString *text = g_string_new(request->test ? "" : test_text);
    g_string_append_c(text, '\n');
    const outline *added = writer.fragment.module;
    const char *done = added->text;
    for (unsigned i = 0; i < added->entities->len; i++) {
        const struct entity *entity = added->entities->pdata[i];
        if (entity->kind != ENTITY_DEFINITION)
            continue;
        g_string_append_len(text, done, entity->start - done);
        append_function(&writer, &result, text, entity);
        done = entity->end;
    }
    result.text = g_string_free(g_string_append(text, done), false);

    for (unsigned i = 0; i < writer.count; i++) {
        g_free(writer.expectations[i].output);
        g_free(writer.expectations[i].checks);
        g_clear_pointer(&writer.expectations[i].module, outline_free);
    }
    g_free(writer.expectations);
    fragment_clear(&writer.fragment);
    return result;
}

struct missing_test missing_test_for(const struct missing_test_request *request) {
    g_autofree char *text = request->test ? clean_text(request->test) : g_strdup("");
    g_autoptr(outline) test = outline_new(text);
    g_autoptr(GArray) runs = request->test ? checked_runs(request->test) : NULL;
    struct missing_test_request fitting = *request;
    if (runs && request->command && (!runs->len || !has_room(test)))
        fitting.test = NULL;
    return write_test(&fitting);
}
