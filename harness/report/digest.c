#include "harness/report/digest.h"

#include "harness/report/known.h"
#include "harness/report/summary_access.h"
#include "support/junit.h"

#include <glib/gstdio.h>

bool write_findings_junit(const json_t *summary, GHashTable *known, const char *path,
                          GError **error) {
    g_autoptr(junit) suite = junit_new("diverge findings");
    g_autofree char *totals = g_strdup_printf("%.0f cases on LLVM %s", number_at(summary, "execs"),
                                              entry_text(summary, "llvm"));
    junit_add(suite, "campaign", JUNIT_PASSED, totals, NULL);
    size_t i;
    const json_t *bucket;
    json_array_foreach(json_object_get(summary, "findings"), i, bucket) {
        const enum standing standing = bucket_standing(bucket, known);
        g_autofree char *name =
            g_strdup_printf("%s %s", entry_text(bucket, "id"), entry_text(bucket, "title"));
        g_autofree char *details =
            g_strdup_printf("%s\n%s\n%s\n", entry_text(bucket, "reason"),
                            entry_text(bucket, "config"), entry_text(bucket, "path"));
        junit_add(suite, name, standing == STANDING_NEW ? JUNIT_FAILED : JUNIT_SKIPPED,
                  standing_name(standing), details);
    }
    return junit_write(suite, path, error);
}

// CommonMark lets a backslash quote any punctuation.
static void append_markdown(GString *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~$#@!", *text))
            g_string_append_c(out, '\\');
        g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
    }
}

static void append_table(GString *out, const json_t *buckets, GHashTable *known,
                         enum standing standing) {
    const unsigned count = count_standing(buckets, known, standing);
    if (count == 0)
        return;
    g_string_append_printf(out, "\n## Buckets: %s (%u)\n\n| Id | Title | Hits |\n|---|---|---:|\n",
                           standing_name(standing), count);
    size_t i;
    const json_t *bucket;
    json_array_foreach(buckets, i, bucket) {
        if (bucket_standing(bucket, known) != standing)
            continue;
        g_string_append(out, "| ");
        append_markdown(out, entry_text(bucket, "id"));
        g_string_append(out, " | ");
        append_markdown(out, entry_text(bucket, "title"));
        g_string_append_printf(out, " | %.0f |\n", number_at(bucket, "count"));
    }
}

bool write_findings_markdown(const json_t *summary, GHashTable *known, const char *path,
                             GError **error) {
    const json_t *buckets = json_object_get(summary, "findings");
    g_autoptr(GString) out = g_string_new("# diverge on LLVM ");
    append_markdown(out, entry_text(summary, "llvm"));
    g_string_append_printf(out,
                           "\n\n| Cases | Compared | Blocks reached | Queue | Buckets |\n"
                           "|---:|---:|---:|---:|---:|\n| %.0f | %.0f | %.0f | %.0f | %zu |\n",
                           number_at(summary, "execs"), number_at(summary, "compared"),
                           number_at(summary, "blocks"), number_at(summary, "queue"),
                           json_array_size(buckets));
    for (enum standing standing = STANDING_NEW; standing <= STANDING_UNREDUCED; standing++)
        append_table(out, buckets, known, standing);
    return write_file(path, out->str, out->len, error);
}

static bool copy_into(const char *file, const char *folder, GError **error) {
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(file, &bytes, &size, error) || !write_file(copy, bytes, size, error))
        return false;
    if (g_str_has_suffix(name, ".sh"))
        g_chmod(copy, 0755);
    return true;
}

bool copy_reproducers(const char *campaign, const json_t *summary, GHashTable *known,
                      const char *destination, GError **error) {
    size_t i;
    const json_t *bucket;
    json_array_foreach(json_object_get(summary, "findings"), i, bucket) {
        if (!entry_flag(bucket, "reduced") || bucket_standing(bucket, known) == STANDING_KNOWN)
            continue;
        g_autofree char *from = g_build_filename(campaign, entry_text(bucket, "folder"), NULL);
        g_autofree char *to = g_build_filename(destination, entry_text(bucket, "id"), NULL);
        g_autoptr(GPtrArray) files = list_folder(from);
        for (unsigned k = 0; k < files->len; k++) {
            if (g_file_test(files->pdata[k], G_FILE_TEST_IS_REGULAR) &&
                !copy_into(files->pdata[k], to, error))
                return false;
        }
    }
    return true;
}
