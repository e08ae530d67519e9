#include "ir/libllvm/installed.h"

#include <glob.h>

static const char *const system_folders[] = {
    "/usr/lib/llvm-*/lib",
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib64",
    "/usr/lib64/llvm*/lib*",
    "/usr/lib",
    "/usr/lib/llvm*/lib",
    "/usr/local/lib",
};

// From a name such as libLLVM-19.so or libLLVM.so.22.1; 0 if it shows none.
static unsigned major_in_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return strtoul(name + strcspn(name, "0123456789"), NULL, 10);
}

const struct llvm_library *library_with_major(const GArray *libraries, unsigned major) {
    for (unsigned i = 0; i < libraries->len; i++) {
        if (g_array_index(libraries, struct llvm_library, i).major == major)
            return &g_array_index(libraries, struct llvm_library, i);
    }
    return NULL;
}

// The versioned name goes first: beside it, libLLVM-N.so can be a linker script.
static void search_folder(const char *folder, GArray *found) {
    g_autofree char *pattern = g_build_filename(folder, "libLLVM{.so.[1-9][0-9]*,-*.so*}", NULL);
    glob_t matches;
    if (glob(pattern, GLOB_BRACE, NULL, &matches) != 0)
        return;
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        struct llvm_library library = {.major = major_in_name(matches.gl_pathv[i])};
        if (library.major && !library_with_major(found, library.major) &&
            g_file_test(matches.gl_pathv[i], G_FILE_TEST_EXISTS)) {
            library.path = library.file = g_canonicalize_filename(matches.gl_pathv[i], NULL);
            g_array_append_val(found, library);
        }
    }
    globfree(&matches);
}

static int compare_majors(const void *left, const void *right) {
    return (int)((const struct llvm_library *)left)->major -
           (int)((const struct llvm_library *)right)->major;
}

GArray *libraries_in(const char *folder) {
    GArray *found = g_array_new(false, false, sizeof(struct llvm_library));
    search_folder(folder, found);
    g_array_sort(found, compare_majors);
    return found;
}

const GArray *every_library(void) {
    static GArray *found;
    if (found)
        return found;
    found = g_array_new(false, false, sizeof(struct llvm_library));
    const char *extra = g_getenv("DIVERGE_LLVM_PATH");
    g_auto(GStrv) folders = g_strsplit(extra ? extra : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        if (**folder)
            search_folder(*folder, found);
    }
    if (g_getenv("CONDA_PREFIX")) {
        g_autofree char *folder = g_build_filename(g_getenv("CONDA_PREFIX"), "lib", NULL);
        search_folder(folder, found);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(system_folders); i++)
        search_folder(system_folders[i], found);
    g_array_sort(found, compare_majors);
    return found;
}

const GArray *llvm_installed(void) {
    static GArray *supported;
    if (supported)
        return supported;
    supported = g_array_new(false, false, sizeof(struct llvm_library));
    const GArray *found = every_library();
    for (unsigned i = 0; i < found->len; i++) {
        if (g_array_index(found, struct llvm_library, i).major >= OLDEST_LLVM)
            g_array_append_val(supported, g_array_index(found, struct llvm_library, i));
    }
    return supported;
}
