#include "tests/reduce/samples.h"

GBytes *read_sample(const char *name) {
    g_autofree char *path = g_strdup_printf("tests/reduce/data/%s.ll", name);
    GBytes *source = source_read(path, NULL);
    assert_non_null(source);
    return source;
}

static char *as_string(GBytes *text) {
    return g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

bool text_matches(GBytes *text, const char *pattern) {
    g_autofree char *string = as_string(text);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    assert_non_null(regex);
    return g_regex_match(regex, string, 0, NULL);
}

static void expect_match(GBytes *text, const char *pattern, bool wanted) {
    if (text_matches(text, pattern) == wanted)
        return;
    g_autofree char *string = as_string(text);
    g_printerr("%s", string);
    fail_msg("/%s/ is %s", pattern, wanted ? "missing" : "still there");
}

void assert_matches(GBytes *text, const char *pattern) {
    expect_match(text, pattern, true);
}

void assert_lacks(GBytes *text, const char *pattern) {
    expect_match(text, pattern, false);
}
