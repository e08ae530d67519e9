// Runs the cases in data/*.cases. Each starts with a line
//
//     == NAME | OUTCOME | OUTCOME
//
// and goes on with the body of main, then "--" and whatever else the module needs. Where the text
// has {{FIRST|SECOND}}, it is two cases with an outcome each: as a rule, a fault and its defined
// twin. An outcome is "VERDICT: part of the reason", or what is printed, with spaces for newlines
// and then "exit N" or "signal N" unless it ends normally. "NAME (N)" needs LLVM N or later.
#include "ir/libllvm/library.h"
#include "oracles/interpreter/interpreter.h"
#include "tests/support/testing.h"

#define DATA "tests/interpreter/data/"

static char *read_data(const char *name) {
    g_autofree char *path = g_strconcat(DATA, name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static char *module_text(const char *body, unsigned twin) {
    g_autofree char *prelude = read_data("prelude.ll");
    g_autoptr(GRegex) choice = g_regex_new("{{([^|]*)\\|(.*?)}}", G_REGEX_DOTALL, 0, NULL);
    g_autofree char *chosen = g_regex_replace(choice, body, -1, 0, twin ? "\\2" : "\\1", 0, NULL);
    g_auto(GStrv) parts = g_strsplit(chosen, "\n--\n", 2);
    return g_strdup_printf("define i32 @main() personality ptr @__gxx_personality_v0 {\nentry:\n"
                           "%s\nret i32 0\n}\n%s\n%s",
                           parts[0], parts[1] ? parts[1] : "", prelude);
}

static char *outcome_of(const execution *run) {
    if (run->verdict != VERDICT_AGREE)
        return g_strdup_printf("%s: %s", verdict_name(run->verdict), run->reason);
    GString *text = g_string_new(run->behaviour.output->str);
    if (run->behaviour.status)
        g_string_append_printf(text, "%s %d",
                               run->behaviour.ending == ENDED_BY_EXIT ? "exit" : "signal",
                               run->behaviour.status);
    return g_strstrip(g_strdelimit(g_string_free(text, false), "\n", ' '));
}

static bool matches(const char *outcome, const char *expected) {
    const char *colon = strstr(expected, ": ");
    if (!colon)
        return g_str_equal(outcome, expected);
    return strncmp(outcome, expected, colon + 1 - expected) == 0 && strstr(outcome, colon + 2);
}

// Tracing must change nothing, so each case runs both ways.
static bool passes(const char *name, const char *text, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = text_bytes(text);
    g_autoptr(ir_case) parsed = case_parse(name, source, &error);
    if (!parsed || !module_verify(parsed->module, &error)) {
        print_error("%s: %s\n", name, error->message);
        return false;
    }
    struct run_options options = {.limits = {.steps = 2000000, .memory = 4 << 20}};
    g_autoptr(execution) plain = interpret(parsed->module, &options);
    options.trace = true;
    g_autoptr(execution) traced = interpret(parsed->module, &options);
    g_autofree char *outcome = outcome_of(plain), *traced_outcome = outcome_of(traced);
    if (matches(outcome, expected) && g_str_equal(outcome, traced_outcome) &&
        plain->steps == traced->steps)
        return true;
    print_error("%s: expected '%s', got '%s', traced '%s'\n", name, expected, outcome,
                traced_outcome);
    return false;
}

static void run_file(void **state) {
    g_autofree char *text = read_data(*state);
    g_auto(GStrv) cases = g_regex_split_simple("^== ", text, G_REGEX_MULTILINE, 0);
    unsigned failures = 0;
    assert_non_null(cases[1]);
    for (char **entry = cases + 1; *entry; entry++) {
        g_auto(GStrv) lines = g_strsplit(*entry, "\n", 2);
        g_auto(GStrv) fields = g_strsplit(lines[0], " | ", 0);
        const char *version = strrchr(fields[0], '(');
        if (version && g_ascii_strtoull(version + 1, NULL, 10) > llvm_major())
            continue;
        assert_int_equal(g_strv_length(fields), strstr(lines[1], "{{") ? 3 : 2);
        for (unsigned twin = 0; fields[twin + 1]; twin++) {
            g_autofree char *module = module_text(lines[1], twin);
            failures += !passes(fields[0], module, fields[twin + 1]);
        }
    }
    assert_int_equal(failures, 0);
}

#define CASES(name)                                                                                \
    { #name, run_file, NULL, NULL, (void *)#name ".cases" }

int main(void) {
    const struct CMUnitTest tests[] = {
        CASES(values),     CASES(floats),  CASES(memory),     CASES(calls),
        CASES(exceptions), CASES(varargs), CASES(collector),  CASES(x86),
        CASES(promises),   CASES(jumps),   CASES(predicated), CASES(assembly),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
