#include "harness/reduce/recheck.h"

#include "support/child.h"
#include "support/files.h"
#include "support/paths.h"

#define CASE_NAME "repro.ll"

static void follow_parent(G_GNUC_UNUSED void *unused) {
    die_with_parent();
}

// The test programs lie beside diverge, and must not start themselves.
char *diverge_program(void) {
    g_autofree char *own = own_executable();
    g_autofree char *folder = g_path_get_dirname(own);
    return g_str_has_suffix(own, "_test") ? g_build_filename(folder, "diverge", NULL)
                                          : g_steal_pointer(&own);
}

static recheck *recheck_new(enum verdict verdict, bool broken, const char *reason,
                            const char *version) {
    recheck *checked = g_new(recheck, 1);
    *checked = (recheck){verdict, broken, g_utf8_make_valid(reason, -1), g_strdup(version), false};
    return checked;
}

static recheck *broken_check(const char *reason) {
    return recheck_new(VERDICT_INVALID_INPUT, true, *reason ? reason : "the check gave no verdict",
                       "");
}

recheck *recheck_file(const char *path, const struct llvm_library *library) {
    g_autofree char *program = diverge_program();
    g_autofree char *file = g_canonicalize_filename(path, NULL); // Never taken for an option.
    const char *arguments[] = {program, "check", "--json", "--llvm", library->file, file, NULL};
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, follow_parent, NULL, &output,
                      &complaint, NULL, &error))
        return broken_check(error->message);

    g_autoptr(json_t) answer = json_loads(output, JSON_ALLOW_NUL, NULL);
    enum verdict verdict;
    if (!verdict_from_name(text_at(answer, "verdict"), &verdict))
        return broken_check(g_strstrip(complaint));
    recheck *checked =
        recheck_new(verdict, false, text_at(answer, "reason"), text_at(answer, "llvm"));
    checked->is_violation = json_object_get(answer, "counterexample");
    return checked;
}

recheck *recheck_source(GBytes *source, const struct llvm_library *library) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("diverge-XXXXXX", &error);
    if (!folder)
        return broken_check(error->message);
    g_autofree char *path = g_build_filename(folder, CASE_NAME, NULL);
    recheck *checked = write_bytes(path, source, &error) ? recheck_file(path, library)
                                                         : broken_check(error->message);
    remove_tree(folder);
    GString *reason = g_string_new(checked->reason); // The folder means nothing to a reader.
    g_string_replace(reason, path, CASE_NAME, 0);
    g_free(checked->reason);
    checked->reason = g_string_free(reason, false);
    return checked;
}

void recheck_free(recheck *checked) {
    if (!checked)
        return;
    g_free(checked->reason);
    g_free(checked->version);
    g_free(checked);
}

GPtrArray *libraries_to_compare(void) {
    GPtrArray *libraries = g_ptr_array_new();
    const GArray *installed = llvm_installed();
    unsigned older = 0;
    for (unsigned i = 0; i < installed->len; i++) {
        struct llvm_library *library = &g_array_index(installed, struct llvm_library, i);
        if (library->major == llvm_major() && llvm_is_installed(llvm_loaded()))
            continue;
        older += library->major <= llvm_major();
        g_ptr_array_add(libraries, library);
    }
    g_ptr_array_insert(libraries, (int)older, (void *)llvm_loaded());
    return libraries;
}
