#include "harness/triage/verdicts.h"

#include "harness/triage/directives.h"
#include "harness/triage/entry.h"

#include <string.h>

enum { FIRST_MAJOR = 1, LAST_MAJOR = 99 };

static char *record_for(GBytes *source, unsigned major) {
    g_autofree char *key = g_strdup_printf("llvm-%u", major);
    return source_directive(source, key);
}

static bool lists_version(GBytes *source, const char *key, unsigned major) {
    g_autofree char *list = source_directive(source, key);
    g_autofree char *pattern = g_strdup_printf("(^|[ ,\\t])%u\\b", major);
    return list && g_regex_match_simple(pattern, list, G_REGEX_RAW, 0);
}

bool recorded_verdict(GBytes *source, unsigned major, enum verdict *verdict) {
    g_autofree char *record = record_for(source, major);
    if (record)
        return verdict_from_name(g_strdelimit(record, " \t", '\0'), verdict);
    if (lists_version(source, "bad-llvm", major)) {
        g_autofree char *kind = source_directive(source, "kind");
        if (!kind || !verdict_from_name(kind, verdict))
            *verdict = VERDICT_WRONG_CODE;
        return true;
    }
    *verdict = VERDICT_AGREE;
    return lists_version(source, "good-llvm", major);
}

bool recorded_as_flaky(GBytes *source) {
    g_autofree char *text = source_text(source);
    return g_regex_match_simple("^[ \\t]*;[; \\t]*llvm-\\d+:.* flaky", text,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static char *new_record(const json_t *table, unsigned major, const char *old) {
    for (size_t i = 0; i < json_array_size(table); i++) {
        const json_t *row = json_array_get(table, i);
        if (entry_number(row, "major") != major || entry_flag(row, "broken"))
            continue;
        const char *verdict = entry_text(row, "verdict");
        // A few runs that all fail do not show that it has stopped being flaky.
        bool flaky = entry_flag(row, "flaky") ||
                     (old && g_str_has_prefix(old, verdict) && strstr(old, " flaky"));
        return g_strconcat(verdict, flaky ? " flaky" : "", NULL);
    }
    return g_strdup(old);
}

// Where the comments at the top of a text end.
static size_t header_length(const char *text) {
    const char *line = text;
    while (*line == ';' && strchr(line, '\n') && !g_str_has_prefix(line, "; Function Attrs") &&
           !g_str_has_prefix(line, "; ModuleID"))
        line = strchr(line, '\n') + 1;
    return (size_t)(line - text);
}

GBytes *record_verdicts(GBytes *source, const json_t *table) {
    g_autoptr(GBytes) bare = without_directives(source, "llvm-\\d+");
    g_autofree char *text = source_text(bare);
    size_t header = header_length(text);
    GString *recorded = g_string_new_len(text, (gssize)header);
    for (unsigned major = FIRST_MAJOR; major <= LAST_MAJOR; major++) {
        g_autofree char *old = record_for(source, major);
        g_autofree char *record = new_record(table, major, old);
        if (record)
            g_string_append_printf(recorded, "; llvm-%u: %s\n", major, record);
    }
    g_string_append(recorded, text + header);
    return g_string_free_to_bytes(recorded);
}
