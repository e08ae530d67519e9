#include "harness/campaign/damage.h"

#include "harness/campaign/folder.h"
#include "harness/campaign/measurement.h"
#include "harness/triage/store/buckets.h"
#include "support/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAMED_CASES = 10 };

// The entries of one of the campaign's folders.
static GPtrArray *entries_in(const char *folder, const char *name, GPtrArray *lines) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return folder_entries_or_damage(path, lines);
}

// After a power cut, a new file may have its length and hold only zeros.
static bool is_whole(const char *path, size_t measured_size) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status;
    char first;
    const bool whole = fstat(descriptor, &status) == 0 && (size_t)status.st_size >= measured_size &&
                       read(descriptor, &first, 1) == 1 && first;
    close(descriptor);
    return whole;
}

GHashTable *damaged_corpus_files(const char *folder) {
    g_autoptr(json_t) description = folder_describe(folder, NULL);
    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, folder, text_at(description, "build"));
    g_autoptr(GHashTable) by_hash = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < measured->cases->len; i++) {
        struct measured_case *each = &g_array_index(measured->cases, struct measured_case, i);
        g_hash_table_insert(by_hash, &each->hash, each);
    }

    GHashTable *damaged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) paths = corpus_files(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        const uint64_t hash = corpus_path_hash(paths->pdata[i]);
        const struct measured_case *known = g_hash_table_lookup(by_hash, &hash);
        if (!is_whole(paths->pdata[i], known ? known->size : 0))
            g_hash_table_add(damaged, g_strdup(paths->pdata[i]));
    }
    return damaged;
}

static void check_corpus(const char *folder, GPtrArray *lines) {
    g_ptr_array_unref(entries_in(folder, "corpus", lines));
    g_autoptr(GHashTable) damaged = damaged_corpus_files(folder);
    const unsigned count = g_hash_table_size(damaged);
    if (!count)
        return;
    GString *line = g_string_new(NULL);
    g_string_printf(line,
                    "the corpus is damaged: %u of its files %s empty, cut short or unreadable.",
                    count, count == 1 ? "is" : "are");
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(damaged), (GCompareFunc)strcmp);
    const GList *path = paths;
    for (unsigned named = 0; path && named < MOST_NAMED_CASES; path = path->next, named++)
        g_string_append_printf(line, "\n  %s", (const char *)path->data);
    g_string_append_printf(
        line,
        "%s\nRestore them, or delete them and %s/coverage, which is then measured again. "
        "`diverge merge` makes a copy of the campaign without them.",
        path ? "\n  ..." : "", folder);
    g_ptr_array_add(lines, g_string_free(line, false));
}

static void check_node_file(const char *node, const char *name, bool (*is_sound)(const json_t *),
                            const char *loss, GPtrArray *lines) {
    g_autofree char *path = g_build_filename(node, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) value = read_json(path, &error);
    if (!is_sound(value))
        g_ptr_array_add(
            lines,
            g_strdup_printf("%s is damaged (%s). Restore it, or delete it: that loses only %s.",
                            path, error ? error->message : "it holds something else", loss));
}

static bool is_state(const json_t *value) {
    return *text_at(value, "id");
}

static bool is_history(const json_t *value) {
    return json_is_array(value);
}

static void check_nodes(const char *folder, GPtrArray *lines) {
    g_autoptr(GPtrArray) nodes = entries_in(folder, "nodes", lines);
    for (unsigned i = 0; i < nodes->len; i++) {
        if (!g_file_test(nodes->pdata[i], G_FILE_TEST_IS_DIR))
            continue;
        g_ptr_array_unref(folder_entries_or_damage(nodes->pdata[i], lines));
        check_node_file(nodes->pdata[i], "state.json", is_state, "that node's counts", lines);
        check_node_file(nodes->pdata[i], "history.json", is_history, "its part of the plots",
                        lines);
    }
}

static void check_coverage(const char *folder, GPtrArray *lines) {
    g_autoptr(GPtrArray) builds = entries_in(folder, "coverage", lines);
    for (unsigned i = 0; i < builds->len; i++) {
        if (g_file_test(builds->pdata[i], G_FILE_TEST_IS_DIR))
            g_ptr_array_unref(folder_entries_or_damage(builds->pdata[i], lines));
    }
}

static bool report(const GPtrArray *lines) {
    for (unsigned i = 0; i < lines->len; i++)
        complain("%s", (const char *)lines->pdata[i]);
    return lines->len;
}

bool campaign_report_damaged_findings(const char *folder) {
    g_autoptr(GPtrArray) lines = names_new();
    buckets_find_damage(folder, lines);
    return report(lines);
}

bool campaign_report_damage(const char *folder) {
    g_autoptr(GPtrArray) lines = names_new();
    buckets_find_damage(folder, lines);
    check_corpus(folder, lines);
    check_nodes(folder, lines);
    check_coverage(folder, lines);
    return report(lines);
}
