#include "harness/triage/replay.h"

#include "harness/triage/entry.h"
#include "oracles/explain.h"
#include "support/child.h"
#include "support/paths.h"

#include <unistd.h>

// Runs of each version, for a case that is wrong code on some version, and for one seen to be
// flaky.
enum { STEADY_RUNS = 3, FLAKY_RUNS = 16 };

static void follow_parent(G_GNUC_UNUSED void *unused) {
    die_with_parent();
}

// The test programs lie beside diverge, and must not start themselves.
static char *diverge_program(void) {
    g_autofree char *own = own_executable();
    g_autofree char *folder = g_path_get_dirname(own);
    return g_str_has_suffix(own, "_test") ? g_build_filename(folder, "diverge", NULL)
                                          : g_steal_pointer(&own);
}

json_t *replay(const char *path, const struct llvm_library *library) {
    g_autofree char *program = diverge_program();
    g_autofree char *file = g_canonicalize_filename(path, NULL); // Never taken for an option.
    const char *arguments[] = {program, "check", "--json", "--llvm", library->path, file, NULL};
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, follow_parent, NULL, &output,
                 &complaint, NULL, &error);

    json_t *replayed = json_loads(output ? output : "", JSON_ALLOW_NUL, NULL);
    enum verdict verdict;
    if (verdict_from_name(entry_text(replayed, "verdict"), &verdict))
        return replayed;
    json_decref(replayed);
    const char *reason = error ? error->message : g_strstrip(complaint);
    return json_pack("{sssosb}", "verdict", verdict_name(VERDICT_INVALID_INPUT), "reason",
                     json_text(*reason ? reason : "the check gave no verdict", -1), "broken", true);
}

enum verdict replayed_verdict(const json_t *replayed) {
    enum verdict verdict = VERDICT_INVALID_INPUT;
    verdict_from_name(entry_text(replayed, "verdict"), &verdict);
    return verdict;
}

GPtrArray *libraries_to_replay_on(void) {
    GPtrArray *libraries = g_ptr_array_new();
    const GArray *installed = llvm_installed();
    unsigned older = 0;
    for (unsigned i = 0; i < installed->len; i++) {
        struct llvm_library *library = &g_array_index(installed, struct llvm_library, i);
        older += library->major < llvm_major();
        if (library->major != llvm_major())
            g_ptr_array_add(libraries, library);
    }
    g_ptr_array_insert(libraries, (int)older, (void *)llvm_loaded());
    return libraries;
}

static json_t *version_row(const json_t *replayed, const struct llvm_library *library) {
    g_autofree char *major = g_strdup_printf("%u", library->major);
    const char *version = entry_text(replayed, "llvm");
    return json_pack("{sssisssssbsb}", "llvm", *version ? version : major, "major",
                     (int)library->major, "verdict", entry_text(replayed, "verdict"), "reason",
                     entry_text(replayed, "reason"), "flaky", false, "broken",
                     entry_flag(replayed, "broken"));
}

json_t *loaded_version_row(const check_result *result, bool flaky) {
    g_autoptr(json_t) seen = result_to_json(result);
    entry_set_text(seen, "llvm", llvm_loaded()->version);
    json_t *row = version_row(seen, llvm_loaded());
    json_object_set_new(row, "flaky", json_boolean(flaky));
    return row;
}

// Runs a version again, and returns whether it has now been seen to be flaky.
static bool run_again(json_t *row, const char *path, const struct llvm_library *library) {
    enum verdict before = replayed_verdict(row);
    if (entry_flag(row, "flaky") || (before != VERDICT_AGREE && before != VERDICT_WRONG_CODE))
        return entry_flag(row, "flaky");
    g_autoptr(json_t) replayed = replay(path, library);
    enum verdict now = replayed_verdict(replayed);
    if (now == before || (now != VERDICT_AGREE && now != VERDICT_WRONG_CODE))
        return false;
    if (now == VERDICT_WRONG_CODE)
        json_object_update_new(row, version_row(replayed, library));
    json_object_set_new(row, "flaky", json_true());
    return true;
}

static json_t *table_for_file(const char *path, const volatile sig_atomic_t *interrupted) {
    g_autoptr(GPtrArray) libraries = libraries_to_replay_on();
    json_t *table = json_array();
    bool ran_wrongly = false, failed = false;
    for (unsigned i = 0; i < libraries->len && !*interrupted; i++) {
        g_autoptr(json_t) replayed = replay(path, libraries->pdata[i]);
        json_array_append_new(table, version_row(replayed, libraries->pdata[i]));
        ran_wrongly |= replayed_verdict(replayed) == VERDICT_WRONG_CODE;
        failed |= verdict_is_finding(replayed_verdict(replayed));
    }
    // A reproducer that fails nowhere may have been lucky everywhere.
    unsigned runs = ran_wrongly ? STEADY_RUNS : failed ? 1 : FLAKY_RUNS;
    for (unsigned run = 1; run < runs; run++) {
        for (unsigned i = 0; i < libraries->len && !*interrupted; i++) {
            if (run_again(json_array_get(table, i), path, libraries->pdata[i]))
                runs = FLAKY_RUNS;
        }
    }
    if (*interrupted)
        json_array_clear(table);
    return table;
}

json_t *version_table(GBytes *source, const volatile sig_atomic_t *interrupted, GError **error) {
    static const sig_atomic_t never = 0;
    g_autofree char *folder = g_dir_make_tmp("diverge-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, "repro.ll", NULL);
    json_t *table = NULL;
    if (write_file(path, g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source), error))
        table = table_for_file(path, interrupted ? interrupted : &never);
    for (size_t i = 0; i < json_array_size(table); i++) { // The folder means nothing to a reader.
        g_autoptr(GString) reason = g_string_new(entry_text(json_array_get(table, i), "reason"));
        g_string_replace(reason, path, "repro.ll", 0);
        entry_set_text(json_array_get(table, i), "reason", reason->str);
    }
    remove_tree(folder);
    return table;
}
