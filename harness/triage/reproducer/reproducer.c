#include "harness/triage/reproducer/reproducer.h"

#include "harness/baseline/baseline.h"
#include "harness/triage/reproducer/bug_report.h"
#include "harness/triage/reproducer/lit.h"
#include "harness/triage/reproducer/verdicts.h"
#include "harness/triage/reproducer/version_table.h"
#include "harness/triage/stock/commands.h"
#include "ir/case/directives.h"
#include "ir/case/plugin_use.h"

// With its title, id and verdicts, repro.ll is an entry for `diverge regress`.
static GBytes *annotated(const finding *found, const GArray *versions) {
    g_autofree char *example = example_comments(found->result->example);
    g_autofree char *plugins = plugin_lines(&found->result->config);
    g_autofree char *lines =
        g_strdup_printf("; title: %s\n; bucket: %s\n; " REACH_KEY ": %s\n%s%s", found->title,
                        found->id, reach_name(found->reach.rank), plugins, example);
    g_autoptr(GBytes) titled = replace_directives(
        found->source, "title|bucket|" REACH_KEY "|" PLUGIN_KEY "|" EXAMPLE_KEY "|" RECORD_KEYS,
        lines);
    return record_verdicts(titled, versions);
}

static bool add_native_files(GHashTable *files, const finding *found, GError **error) {
    g_autoptr(GHashTable) native =
        script_files(NATIVE_STEM, found->native, found->native_result, found->title, error);
    if (!native)
        return false;
    GHashTableIter each;
    void *name, *bytes;
    g_hash_table_iter_init(&each, native);
    while (g_hash_table_iter_next(&each, &name, &bytes))
        g_hash_table_insert(files, g_strdup(name), g_bytes_ref(bytes));
    return true;
}

static void add_reach_files(GHashTable *files, const struct reach_evidence *reach) {
    if (reach->wider)
        g_hash_table_insert(files, g_strdup(WIDER_FILE),
                            replace_directives(reach->wider,
                                               "title|bucket|" REACH_KEY "|" EXAMPLE_KEY
                                               "|" RECORD_KEYS,
                                               WIDER_MARK));
    if (reach->in_c)
        g_hash_table_insert(files, g_strdup(C_FILE), c_case_file(reach->in_c, C_FILE));
}

// As a comment below the script's title.
static void name_baseline_in_script(GHashTable *files, const finding *found) {
    if (found->baseline.novelty == NOVELTY_UNASKED)
        return;
    g_autofree char *label = baseline_label(), *llvm = one_line(label);
    g_autofree char *answer = answer_text(&found->baseline);
    g_autofree char *lines =
        g_strdup_printf("# The baseline is %s.\n# This finding is %s.\n", llvm, answer);
    g_autofree char *text = source_text(g_hash_table_lookup(files, REPRO_STEM ".sh"));
    GString *script = g_string_new(text);
    g_string_insert(script, strchr(text + strlen(SCRIPT_MARK), '\n') + 1 - text, lines);
    g_hash_table_insert(files, g_strdup(REPRO_STEM ".sh"), g_string_free_to_bytes(script));
}

GHashTable *reproducer_files(const finding *found, const GArray *versions, GError **error) {
    g_autoptr(GBytes) source = annotated(found, versions);
    g_autoptr(GHashTable) files =
        script_files(REPRO_STEM, source, found->result, found->title, error);
    if (!files || (found->native && !add_native_files(files, found, error)))
        return NULL;
    add_reach_files(files, &found->reach);
    name_baseline_in_script(files, found);
    g_hash_table_insert(files, g_strdup("test.ll"),
                        lit_test(found->source, found->result, found->excess, found->title));
    g_hash_table_insert(files, g_strdup("report.md"), bug_report(found, versions));
    return g_steal_pointer(&files);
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
    } files[] = {{"repro.sh", SCRIPT_MARK},         {NATIVE_STEM ".sh", SCRIPT_MARK},
                 {NATIVE_STEM ".ll", "; config: "}, {"test.ll", TEST_MARK},
                 {"report.md", REPORT_MARK},        {RUNTIME_FILE, "#define DIVERGE_STANDALONE"}};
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
