#include "ir/library.h"

#include "ir/llvm.h"
#include "ir/symbols.h"
#include "support/error.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>

static struct llvm_library loaded;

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

static const struct llvm_library *with_major(const GArray *libraries, unsigned major) {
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
        if (library.major && !with_major(found, library.major) &&
            g_file_test(matches.gl_pathv[i], G_FILE_TEST_EXISTS)) {
            library.path = g_canonicalize_filename(matches.gl_pathv[i], NULL);
            g_array_append_val(found, library);
        }
    }
    globfree(&matches);
}

static int compare_majors(const void *left, const void *right) {
    return (int)((const struct llvm_library *)left)->major -
           (int)((const struct llvm_library *)right)->major;
}

static bool is_supported(unsigned major) {
    return major >= OLDEST_LLVM && major <= NEWEST_LLVM;
}

static const GArray *every_library(void) {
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
        if (is_supported(g_array_index(found, struct llvm_library, i).major))
            g_array_append_val(supported, g_array_index(found, struct llvm_library, i));
    }
    return supported;
}

static bool refuse(GError **error, const char *problem, unsigned wanted) {
    const GArray *found = every_library();
    g_autoptr(GString) list = g_string_new(found->len ? "" : " none");
    for (unsigned i = 0; i < found->len; i++) {
        const struct llvm_library *library = &g_array_index(found, struct llvm_library, i);
        g_string_append_printf(list, "\n  %u  %s%s", library->major, library->path,
                               is_supported(library->major) ? "" : " (not supported)");
    }
    return fail_with(error,
                     "%s. diverge works with libLLVM %d to %d. Found:%s\n"
                     "Install one (on Debian: apt-get install libllvm%u), name its folder in "
                     "DIVERGE_LLVM_PATH, or pass --llvm PATH.",
                     problem, OLDEST_LLVM, NEWEST_LLVM, list->str,
                     is_supported(wanted) ? wanted : 22);
}

static bool open_library(const char *path, GError **error) {
    void *handle = dlopen(path, RTLD_LOCAL | RTLD_LAZY);
    if (!handle) {
        g_autofree char *problem = g_strdup_printf("cannot load %s", dlerror());
        return refuse(error, problem, 0);
    }
    void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(handle, "LLVMGetVersion");
    unsigned major = 0, minor = 0, patch = 0;
    if (get_version)
        get_version(&major, &minor, &patch);
    if (!is_supported(major)) {
        g_autofree char *problem =
            get_version ? g_strdup_printf("%s is LLVM %u.%u.%u", path, major, minor, patch)
            : dlsym(handle, "LLVMContextCreate") ? g_strdup_printf("%s is older than LLVM 16", path)
                                                 : g_strdup_printf("%s is not a libLLVM", path);
        return refuse(error, problem, 0);
    }
    if (!dlsym(handle, "LLVMInitializeX86Target"))
        return fail_with(error, "%s was built without the X86 target", path);

    loaded = (struct llvm_library){.path = g_strdup(path), .major = major, .handle = handle};
    snprintf(loaded.version, sizeof loaded.version, "%u.%u.%u", major, minor, patch);
    bind_llvm_symbols(handle);
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86Disassembler();
    return true;
}

static bool open_newest(const GArray *libraries, const char *problem, GError **error) {
    if (libraries->len == 0)
        return refuse(error, problem, 0);
    return open_library(g_array_index(libraries, struct llvm_library, libraries->len - 1).path,
                        error);
}

// Takes "22", "22.1" or "22.1.8". Only a loaded library tells more than its major version.
static bool open_version(const char *version, GError **error) {
    const unsigned major = MIN(g_ascii_strtoull(version, NULL, 10), G_MAXUINT);
    const struct llvm_library *library = with_major(llvm_installed(), major);
    g_autofree char *problem = g_strdup_printf("LLVM %s is not %s", version,
                                               is_supported(major) ? "installed" : "supported");
    if (!library)
        return refuse(error, problem, major);
    if (!open_library(library->path, error))
        return false;
    g_autofree char *wanted = g_strconcat(version, ".", NULL);
    g_autofree char *found = g_strconcat(loaded.version, ".", NULL);
    return !strchr(version, '.') || g_str_has_prefix(found, wanted) ||
           fail_with(error, "%s: %s is LLVM %s. Pass --llvm %u to use it, or --llvm PATH.", problem,
                     loaded.path, loaded.version, major);
}

bool llvm_load(const char *choice, GError **error) {
    if (!choice)
        return open_newest(llvm_installed(), "no usable libLLVM is installed", error);

    if (g_regex_match_simple("^[0-9]+(\\.[0-9]+){0,2}$", choice, 0, 0) &&
        !(strchr(choice, '.') && g_file_test(choice, G_FILE_TEST_EXISTS)))
        return open_version(choice, error);

    g_autofree char *path = g_canonicalize_filename(choice, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return open_library(path, error);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct llvm_library));
    g_autofree char *lib = g_build_filename(path, "lib", NULL);
    g_autofree char *problem = g_strdup_printf("%s holds no libLLVM", path);
    search_folder(path, found);
    search_folder(lib, found);
    g_array_sort(found, compare_majors);
    return open_newest(found, problem, error);
}

const struct llvm_library *llvm_loaded(void) {
    return &loaded;
}

unsigned llvm_major(void) {
    return loaded.major;
}

char *llvm_tool(const char *name) {
    g_autofree char *folder = g_path_get_dirname(loaded.path);
    g_autofree char *prefix = g_path_get_dirname(folder);
    // A tool in /usr/bin without a version in its name may belong to any LLVM.
    g_autofree char *beside = g_build_filename(prefix, "bin", name, NULL);
    if (strcmp(prefix, "/usr") != 0 && g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&beside);
    g_autofree char *versioned = g_strdup_printf("%s-%u", name, loaded.major);
    return g_find_program_in_path(versioned);
}
