#include "ir/libllvm/library.h"

#include "ir/libllvm/build_tree.h"
#include "ir/libllvm/installed.h"
#include "ir/libllvm/llvm.h"
#include "ir/libllvm/objects.h"
#include "ir/libllvm/rustc.h"
#include "ir/libllvm/symbols.h"
#include "support/error.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <xxhash.h>

static struct llvm_library loaded;

static bool refuse(GError **error, const char *problem, unsigned wanted) {
    const GArray *found = every_library();
    g_autoptr(GString) list = g_string_new(found->len ? "" : " none");
    for (unsigned i = 0; i < found->len; i++) {
        const struct llvm_library *library = &g_array_index(found, struct llvm_library, i);
        g_string_append_printf(list, "\n  %u  %s%s", library->major, library->path,
                               library->major >= OLDEST_LLVM ? "" : " (not supported)");
    }
    return fail_with(error,
                     "%s. diverge works with LLVM %d and newer. Found:%s\n"
                     "Install one (on Debian: apt-get install libllvm%u), name its folder in "
                     "DIVERGE_LLVM_PATH, or pass --llvm a libLLVM or a build tree.",
                     problem, OLDEST_LLVM, list->str, wanted >= OLDEST_LLVM ? wanted : 22);
}

static bool open_library(const char *path, const char *file, GError **error) {
    void *handle = dlopen(file, RTLD_LOCAL | RTLD_LAZY);
    if (!handle) {
        g_autofree char *problem = g_strdup_printf("cannot load %s", dlerror());
        return refuse(error, problem, 0);
    }
    void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(handle, "LLVMGetVersion");
    unsigned major = 0, minor = 0, patch = 0;
    if (get_version)
        get_version(&major, &minor, &patch);
    if (major < OLDEST_LLVM) {
        g_autofree char *problem =
            get_version ? g_strdup_printf("%s is LLVM %u.%u.%u", path, major, minor, patch)
            : dlsym(handle, "LLVMContextCreate") ? g_strdup_printf("%s is older than LLVM 16", path)
                                                 : g_strdup_printf("%s is not a libLLVM", path);
        return refuse(error, problem, 0);
    }
    if (!dlsym(handle, "LLVMInitializeX86Target"))
        return fail_with(error, "%s was built without the X86 target", path);

    loaded = (struct llvm_library){
        .path = g_strdup(path), .file = g_strdup(file), .major = major, .handle = handle};
    snprintf(loaded.version, sizeof loaded.version, "%u.%u.%u", major, minor, patch);
    bind_llvm_symbols(handle);
    llvm_objects_find(handle);
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    return true;
}

static bool names_version(const char *choice) {
    return g_regex_match_simple("^[0-9]+(\\.[0-9]+){0,2}$", choice, 0, 0) &&
           !(strchr(choice, '.') && g_file_test(choice, G_FILE_TEST_EXISTS));
}

static bool find_version(const char *version, struct llvm_library *found, GError **error) {
    const unsigned major = MIN(g_ascii_strtoull(version, NULL, 10), G_MAXUINT);
    const struct llvm_library *library = library_with_major(llvm_installed(), major);
    g_autofree char *problem = g_strdup_printf("LLVM %s is not %s", version,
                                               major >= OLDEST_LLVM ? "installed" : "supported");
    if (!library)
        return refuse(error, problem, major);
    *found = (struct llvm_library){
        .path = g_strdup(library->path), .file = g_strdup(library->file), .major = major};
    return true;
}

static bool find_tree(const char *folder, struct llvm_library *found, GError **error) {
    g_autofree char *root = build_tree_root(folder);
    if (!root) {
        g_autofree char *problem = g_strdup_printf(
            "%s holds no libLLVM and no libLLVMCore, nor does its lib folder", folder);
        return refuse(error, problem, 0);
    }
    char *file = build_tree_library(root, error);
    if (file)
        *found = (struct llvm_library){.path = g_steal_pointer(&root), .file = file};
    return file;
}

bool llvm_find(const char *choice, struct llvm_library *found, GError **error) {
    if (!choice) {
        const GArray *installed = llvm_installed();
        if (installed->len == 0)
            return refuse(error, "no usable libLLVM is installed", 0);
        choice = g_array_index(installed, struct llvm_library, installed->len - 1).path;
    }
    if (names_version(choice))
        return find_version(choice, found, error);
    const bool is_rustc = g_str_equal(choice, "rustc") && !g_file_test(choice, G_FILE_TEST_IS_DIR);
    g_autofree char *of_rustc = is_rustc ? rustc_llvm_library(error) : NULL;
    if (is_rustc && !of_rustc)
        return false;
    g_autofree char *path = g_canonicalize_filename(is_rustc ? of_rustc : choice, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return find_tree(path, found, error);
    *found = (struct llvm_library){.path = g_strdup(path), .file = g_strdup(path)};
    return true;
}

bool llvm_fits_choice(const struct llvm_library *library, const char *choice, const char *option,
                      GError **error) {
    if (!choice || !strchr(choice, '.') || !names_version(choice))
        return true;
    g_autofree char *wanted = g_strconcat(choice, ".", NULL);
    g_autofree char *found = g_strconcat(library->version, ".", NULL);
    return g_str_has_prefix(found, wanted) ||
           fail_with(error,
                     "LLVM %s is not installed: %s is LLVM %s. Pass %s %u to use it, or %s PATH.",
                     choice, library->path, library->version, option, library->major, option);
}

bool llvm_open(const char *choice, GError **error) {
    struct llvm_library found;
    if (!llvm_find(choice, &found, error))
        return false;
    g_autofree char *path = found.path, *file = found.file;
    return open_library(path, file, error) && llvm_fits_choice(&loaded, choice, "--llvm", error);
}

const struct llvm_library *llvm_loaded(void) {
    return &loaded;
}

unsigned llvm_major(void) {
    return loaded.major;
}

uint64_t hash_file(const char *path, uint64_t seed) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    // A file that has gone must not look like any other.
    return file ? XXH3_64bits_withSeed(g_mapped_file_get_contents(file),
                                       g_mapped_file_get_length(file), seed)
                : XXH3_64bits_withSeed(path, strlen(path), seed);
}

const char *llvm_build(const struct llvm_library *library) {
    static GHashTable *by_file;
    by_file = by_file ? by_file : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(by_file, library->file)) {
        uint64_t hash = library->handle ? 0 : hash_file(library->file, 0);
        for (unsigned i = 0; library->handle && i < llvm_objects()->len; i++) {
            const struct llvm_object *object =
                &g_array_index(llvm_objects(), struct llvm_object, i);
            hash = object->is_plugin ? hash : hash_file(object->path, hash);
        }
        g_hash_table_insert(by_file, g_strdup(library->file), g_strdup_printf("%016" PRIx64, hash));
    }
    return g_hash_table_lookup(by_file, library->file);
}

bool llvm_is_installed(const struct llvm_library *library) {
    const struct llvm_library *installed = library_with_major(llvm_installed(), library->major);
    struct stat one, other;
    if (!installed || stat(installed->file, &one) != 0 || stat(library->file, &other) != 0)
        return false;
    return (one.st_dev == other.st_dev && one.st_ino == other.st_ino) ||
           (one.st_size == other.st_size &&
            g_str_equal(llvm_build(library), llvm_build(installed)));
}

// A tool in /usr/bin without a version in its name may belong to any LLVM.
static char *tool_beside(const struct llvm_library *library, const char *name) {
    g_autofree char *folder = g_path_get_dirname(library->file);
    g_autofree char *prefix = g_path_get_dirname(folder);
    g_autofree char *link = g_build_filename(prefix, "bin", NULL);
    g_autofree char *tools = realpath(link, NULL);
    g_autofree char *tool =
        tools && !g_str_equal(tools, "/usr/bin") ? g_build_filename(tools, name, NULL) : NULL;
    return tool && g_file_test(tool, G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer(&tool) : NULL;
}

static char *versioned_tool(const char *name) {
    g_autofree char *versioned = g_strdup_printf("%s-%u", name, loaded.major);
    return g_find_program_in_path(versioned);
}

char *library_tool(const struct llvm_library *library, const char *name) {
    char *tool = tool_beside(library, name);
    if (tool || !llvm_is_installed(library))
        return tool;
    const struct llvm_library *installed = library_with_major(llvm_installed(), library->major);
    tool = tool_beside(installed, name);
    // opt-22 on the path goes with the system's library, and with no other 22.
    return tool || !g_str_has_prefix(installed->file, "/usr/") ? tool : versioned_tool(name);
}

char *llvm_tool(const char *name) {
    return library_tool(&loaded, name);
}

char *llvm_companion_tool(const char *name) {
    const struct llvm_library *installed = library_with_major(llvm_installed(), loaded.major);
    char *tool = tool_beside(&loaded, name);
    tool = tool || !installed ? tool : tool_beside(installed, name);
    return tool ? tool : versioned_tool(name);
}
