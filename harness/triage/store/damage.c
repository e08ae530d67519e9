// Reports the store's damaged files, which other code skips. The campaign may be running.
#include "harness/triage/store/buckets.h"

#include "harness/triage/store/store.h"

#include <string.h>

GPtrArray *folder_entries_or_damage(const char *folder, GPtrArray *lines) {
    g_autoptr(GError) error = NULL;
    GPtrArray *paths = read_folder(folder, &error);
    if (!paths)
        g_ptr_array_add(lines,
                        g_strconcat(error->message, ". Restore it, or the access to it.", NULL));
    return paths ? paths : names_new();
}

static void check_bucket(const store *findings, const char *folder, const GPtrArray *known,
                         GPtrArray *lines) {
    const char *id = strrchr(folder, '/') + 1;
    g_autoptr(GError) error = NULL;
    g_autoptr(bucket) filed = store_bucket(findings, id, &error);
    // A new bucket gets its bucket.json after its other files, and before it is in known.json.
    const bool lost = !filed && bucket_with_id(known, id);
    g_autofree char *path = g_build_filename(folder, "repro.ll", NULL);
    if (error || lost) {
        g_ptr_array_add(
            lines,
            g_strdup_printf(
                "%s/bucket.json is damaged (%s). Restore it, or move its folder out of the "
                "campaign and pass that to `diverge fuzz --seeds`, which files the bug anew.",
                folder, error ? error->message : "it is missing"));
        return;
    }
    if (filed && !case_is_readable(path, &error))
        g_ptr_array_add(lines, g_strdup_printf("the reproducer of bucket %s is damaged (%s). "
                                               "Restore it, copy it from the bucket's "
                                               "report.md, or move its folder out of the campaign.",
                                               id, error->message));
}

static void check_sample(const store *findings, const char *queue, const char *name,
                         GPtrArray *lines) {
    g_autofree char *entry_path = store_path(findings, "%s/%s.json", queue, name);
    g_autofree char *case_path = store_path(findings, "%s/%s.ll", queue, name);
    g_autoptr(GError) error = NULL;
    g_autoptr(sample) waiting = store_sample(findings, queue, name, &error);
    if (error) {
        g_ptr_array_add(lines, g_strdup_printf("%s is damaged (%s). Restore it, or run `diverge "
                                               "reduce` on %s and then delete both.",
                                               entry_path, error->message, case_path));
        return;
    }
    // Where the entry is gone too, it has just been filed.
    if (waiting && !case_is_readable(case_path, &error) &&
        g_file_test(entry_path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(lines, g_strdup_printf("the case of a finding is damaged (%s). Restore it, "
                                               "or delete %s to give the finding up.",
                                               error->message, entry_path));
}

void buckets_find_damage(const char *folder, GPtrArray *lines) {
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) known = store_known(findings);
    g_autoptr(GPtrArray) paths = folder_entries_or_damage(findings->root, lines);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *name = strrchr(paths->pdata[i], '/') + 1;
        if (!g_str_equal(name, PENDING) && !g_str_equal(name, GUESSED)) {
            check_bucket(findings, paths->pdata[i], known, lines);
            continue;
        }
        g_ptr_array_unref(folder_entries_or_damage(paths->pdata[i], lines));
        g_auto(GStrv) samples = store_names(findings, name);
        for (GStrv each = samples; *each; each++)
            check_sample(findings, name, *each, lines);
    }
}
