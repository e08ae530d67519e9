#include "harness/triage/reproducer/reproducer.h"

#include "harness/triage/reproducer/bug_report.h"
#include "harness/triage/reproducer/lit.h"
#include "harness/triage/reproducer/verdicts.h"
#include "harness/triage/reproducer/version_table.h"
#include "harness/triage/stock/commands.h"
#include "ir/case/directives.h"

// With its title, id and verdicts, repro.ll is an entry for `diverge regress`.
static GBytes *annotated(const finding *found, const GArray *versions) {
    g_autofree char *lines =
        g_strdup_printf("; title: %s\n; bucket: %s\n", found->title, found->id);
    g_autoptr(GBytes) titled =
        replace_directives(found->source, "title|bucket|" RECORD_KEYS, lines);
    return record_verdicts(titled, versions);
}

GHashTable *reproducer_files(const finding *found, const GArray *versions, GError **error) {
    g_autoptr(GBytes) source = annotated(found, versions);
    GHashTable *files = script_files(source, found->result, found->title, error);
    if (!files)
        return NULL;
    g_hash_table_insert(files, g_strdup("test.ll"),
                        lit_test(found->source, found->result, found->title));
    g_hash_table_insert(files, g_strdup("report.md"), bug_report(found, versions));
    return files;
}

bool finding_write(const finding *found, const char *folder,
                   const volatile sig_atomic_t *interrupted, GError **error) {
    g_autoptr(GArray) versions = version_table(found->source, interrupted);
    if (!versions->len)
        add_loaded_version(versions, found->result, found->flaky);
    g_autoptr(GHashTable) files = reproducer_files(found, versions, error);
    return files && write_reproducer_files(folder, files, error);
}

char *foreign_reproducer_file(const char *folder, const char *input) {
    static const struct {
        const char *name, *mark;
    } files[] = {{"repro.sh", SCRIPT_MARK},
                 {"test.ll", TEST_MARK},
                 {"report.md", REPORT_MARK},
                 {RUNTIME_FILE, "#define DIVERGE_STANDALONE"}};
    bool reduced_here = false;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        if (file_lacks(path, files[i].mark))
            return g_steal_pointer(&path);
        reduced_here |= g_file_test(path, G_FILE_TEST_EXISTS);
    }
    g_autofree char *path = g_build_filename(folder, "repro.ll", NULL);
    const bool foreign = reduced_here ? file_lacks(path, "; bucket: ") && !is_same_file(path, input)
                                      : g_file_test(path, G_FILE_TEST_EXISTS);
    return foreign ? g_steal_pointer(&path) : NULL;
}
