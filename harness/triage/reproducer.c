#include "harness/triage/reproducer.h"

#include "harness/triage/directives.h"
#include "harness/triage/lit.h"
#include "harness/triage/replay.h"
#include "harness/triage/verdicts.h"
#include "harness/triage/writeup.h"

// With its title, id and verdicts, repro.ll is an entry for `diverge regress`.
static GBytes *annotated(const finding *found, const json_t *versions) {
    g_autofree char *lines =
        g_strdup_printf("; title: %s\n; bucket: %s\n", found->title, found->id);
    g_autoptr(GBytes) titled = replace_directives(found->source, "title|bucket|llvm-\\d+", lines);
    return record_verdicts(titled, versions);
}

GHashTable *reproducer_files(const finding *found, const json_t *versions, GError **error) {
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
    g_autoptr(json_t) versions = version_table(found->source, interrupted, error);
    if (versions && !json_array_size(versions))
        json_array_append_new(versions, loaded_version_row(found->result, found->flaky));
    g_autoptr(GHashTable) files = versions ? reproducer_files(found, versions, error) : NULL;
    return files && write_reproducer_files(folder, files, error);
}
