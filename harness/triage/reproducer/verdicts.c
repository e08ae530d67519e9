#include "harness/triage/reproducer/verdicts.h"

#include "ir/case/directives.h"
#include "support/names.h"

#include <string.h>

enum { FIRST_MAJOR = 1, LAST_MAJOR = 99, MOST_PRIVATE_RECORDS = 4 };

static char *key_for(unsigned major, const char *build) {
    return g_strdup_printf("llvm-%u%s%s", major, *build ? "-" : "", build);
}

static char *record_for(GBytes *source, unsigned major, const char *build) {
    g_autofree char *key = key_for(major, build);
    return source_directive(source, key);
}

// The private builds of that version that have a record, oldest first.
static GPtrArray *recorded_builds(const char *text, unsigned major) {
    g_autofree char *pattern = g_strdup_printf("^[ \\t]*;[; \\t]*llvm-%u-([0-9a-f]+):", major);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    GPtrArray *builds = names_new();
    for (unsigned i = 0; parts[i] && parts[i + 1]; i += 2)
        names_add(builds, parts[i + 1]);
    return builds;
}

static bool lists_version(GBytes *source, const char *key, unsigned major) {
    g_autofree char *list = source_directive(source, key);
    g_autofree char *pattern = g_strdup_printf("(^|[ ,\\t])%u\\b", major);
    return list && g_regex_match_simple(pattern, list, G_REGEX_RAW, 0);
}

static bool read_record(GBytes *source, unsigned major, const char *build, enum verdict *verdict) {
    g_autofree char *record = record_for(source, major, build);
    if (record)
        return verdict_from_name(g_strdelimit(record, " \t", '\0'), verdict);
    if (*build)
        return false;
    if (lists_version(source, "bad-llvm", major)) {
        g_autofree char *kind = source_directive(source, "kind");
        if (!kind || !verdict_from_name(kind, verdict))
            *verdict = VERDICT_WRONG_CODE;
        return true;
    }
    *verdict = VERDICT_AGREE;
    return lists_version(source, "good-llvm", major);
}

struct record recorded_verdict(GBytes *source, unsigned major, const char *private_build) {
    enum verdict verdict = VERDICT_INVALID_INPUT;
    if (read_record(source, major, private_build, &verdict))
        return (struct record){RECORD_OWN, verdict};
    if (!*private_build)
        return (struct record){RECORD_NONE, verdict};
    if (read_record(source, major, "", &verdict))
        return (struct record){RECORD_OF_INSTALLED, verdict};
    g_autofree char *text = source_text(source);
    g_autoptr(GPtrArray) builds = recorded_builds(text, major);
    const bool found =
        builds->len && read_record(source, major, builds->pdata[builds->len - 1], &verdict);
    return (struct record){found ? RECORD_OF_OTHER_BUILD : RECORD_NONE, verdict};
}

bool recorded_as_flaky(GBytes *source) {
    g_autofree char *text = source_text(source);
    return g_regex_match_simple("^[ \\t]*;[; \\t]*" RECORD_KEYS ":.* flaky", text,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static char *new_record(const GArray *table, unsigned major, const char *build, const char *old) {
    for (unsigned i = 0; i < table->len; i++) {
        const struct version_row *row = &g_array_index(table, struct version_row, i);
        if (row->major != major || !g_str_equal(row->build, build) || row->broken)
            continue;
        const char *verdict = verdict_name(row->verdict);
        // A few runs that all fail do not show that it has stopped being flaky.
        bool flaky = row->flaky || (old && g_str_has_prefix(old, verdict) && strstr(old, " flaky"));
        return g_strconcat(verdict, flaky ? " flaky" : "", NULL);
    }
    return g_strdup(old);
}

static void append_records(GString *out, GBytes *source, const GArray *table, unsigned major) {
    g_autofree char *text = source_text(source);
    g_autoptr(GPtrArray) builds = recorded_builds(text, major);
    for (unsigned i = 0; i < table->len; i++) {
        const struct version_row *row = &g_array_index(table, struct version_row, i);
        if (row->major == major && *row->build)
            names_add_recent(builds, row->build, MOST_PRIVATE_RECORDS);
    }
    g_ptr_array_insert(builds, 0, g_strdup(""));
    for (unsigned i = 0; i < builds->len; i++) {
        g_autofree char *key = key_for(major, builds->pdata[i]);
        g_autofree char *old = source_directive(source, key);
        g_autofree char *record = new_record(table, major, builds->pdata[i], old);
        if (record)
            g_string_append_printf(out, "; %s: %s\n", key, record);
    }
}

// Where the comments at the top of a text end.
static size_t header_length(const char *text) {
    const char *line = text;
    while (*line == ';' && strchr(line, '\n') && !g_str_has_prefix(line, "; Function Attrs") &&
           !g_str_has_prefix(line, "; ModuleID"))
        line = strchr(line, '\n') + 1;
    return (size_t)(line - text);
}

GBytes *record_verdicts(GBytes *source, const GArray *table) {
    g_autoptr(GBytes) bare = without_directives(source, RECORD_KEYS);
    g_autofree char *text = source_text(bare);
    size_t header = header_length(text);
    GString *recorded = g_string_new_len(text, (gssize)header);
    for (unsigned major = FIRST_MAJOR; major <= LAST_MAJOR; major++)
        append_records(recorded, source, table, major);
    g_string_append(recorded, text + header);
    return g_string_free_to_bytes(recorded);
}
