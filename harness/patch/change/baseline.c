#include "harness/patch/change/baseline.h"

#include "ir/libllvm/library.h"
#include "support/error.h"

static char *find_beside(const elf_file *user, const char *name, Elf64_Sxword tag) {
    g_autofree char *origin = g_path_get_dirname(user->path);
    g_autoptr(GPtrArray) lists = elf_dynamic_strings(user, tag);
    g_autoptr(GString) list = g_string_new(lists->len ? lists->pdata[0] : "$ORIGIN");
    g_string_replace(list, "$ORIGIN", origin, 0);
    g_auto(GStrv) folders = g_strsplit(list->str, ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool add_components(GPtrArray *files, const elf_file *user, GHashTable *seen,
                           GError **error) {
    g_autoptr(GPtrArray) needed = elf_dynamic_strings(user, DT_NEEDED);
    for (unsigned i = 0; i < needed->len; i++) {
        char *name = needed->pdata[i];
        if (!g_pattern_match_simple("*libLLVM*", name) || !g_hash_table_add(seen, name))
            continue;
        g_autofree char *path =
            g_path_is_absolute(name) ? g_strdup(name) : find_beside(user, name, DT_RPATH);
        path = path ? path : find_beside(user, name, DT_RUNPATH);
        if (!path)
            return fail_with(error, "cannot find %s, which %s needs", name, user->path);
        elf_file *file = elf_open(path, error);
        if (!file)
            return false;
        g_ptr_array_add(files, file);
    }
    return true;
}

static bool holds_c_api(const elf_file *file) {
    const struct elf_symbols symbols = elf_symbols(file, SHT_DYNSYM);
    return elf_find_definition(&symbols, "LLVMContextCreate");
}

GPtrArray *baseline_files(const char *choice, GError **error) {
    struct llvm_library found;
    if (!llvm_find(choice, &found, error))
        return NULL;
    g_autofree char *path = found.path, *library = found.file;
    elf_file *first = elf_open(library, error);
    if (!first)
        return NULL;
    g_autoptr(GPtrArray) files = elf_list_new();
    g_ptr_array_add(files, first);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_llvm = false;
    for (unsigned i = 0; i < files->len; i++) {
        if (!add_components(files, files->pdata[i], seen, error))
            return NULL;
        is_llvm = is_llvm || holds_c_api(files->pdata[i]);
    }
    if (is_llvm)
        return g_steal_pointer(&files);
    fail_with(error, "%s is not a libLLVM", path);
    return NULL;
}
