#include "ir/libllvm/build_tree.h"

#include "ir/libllvm/installed.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINKED_LIBRARY "lib/libLLVM.so"

enum { LINKER_LINES_SHOWN = 12 };

// What opt and llc are made of, for x86. These are linked whole, since options, collectors and
// register allocators are only reached from static constructors; any other component only as far as
// these need it. The order is that of libLLVM, which coverage relies on to name components.
static const char *const components[] = {
    "Core",           "IRReader",        "CodeGen",   "SelectionDAG",
    "AsmPrinter",     "GlobalISel",      "BitReader", "BitWriter",
    "TransformUtils", "Instrumentation", "Linker",    "AggressiveInstCombine",
    "InstCombine",    "ScalarOpts",      "ipo",       "Vectorize",
    "Coroutines",     "Analysis",        "MC",        "MCParser",
    "X86CodeGen",     "X86AsmParser",    "X86Desc",   "X86Info",
    "Target",         "TargetParser",    "AsmParser", "Passes",
    "Demangle",
};

// Of these, a build may lack some or all.
static const char optional_components[] = "MCDisassembler X86Disassembler";

struct tree {
    const char *root;
    char *libraries;    // Its lib folder.
    const char *suffix; // Of a component's library: ".a" or ".so".
};

static char *component_path(const struct tree *tree, const char *component) {
    return g_strconcat(tree->libraries, "/libLLVM", component, tree->suffix, NULL);
}

static bool has_component(const struct tree *tree, const char *component) {
    g_autofree char *path = component_path(tree, component);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

// Sets `suffix`, to NULL where the folder has no components.
static bool holds_llvm(struct tree *tree) {
    static const char *const suffixes[] = {".so", ".a"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        tree->suffix = suffixes[i];
        if (has_component(tree, "Core"))
            return true;
    }
    tree->suffix = NULL;
    g_autoptr(GArray) whole = libraries_in(tree->libraries);
    return whole->len > 0;
}

static bool open_tree(struct tree *tree, const char *root) {
    static const char *const folders[] = {"lib", "lib64", ""};
    tree->root = root;
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        tree->libraries = g_build_filename(root, folders[i], NULL);
        if (holds_llvm(tree))
            return true;
        g_clear_pointer(&tree->libraries, g_free);
    }
    return false;
}

static void close_tree(struct tree *tree) {
    g_free(tree->libraries);
}
typedef struct tree opened_tree;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(opened_tree, close_tree)

char *build_tree_root(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_auto(opened_tree) above = {0}, here = {0};
    if (word_is_among(name, "bin lib lib64") && open_tree(&above, parent) &&
        (g_str_equal(name, "bin") || g_str_equal(above.libraries, folder)))
        return g_steal_pointer(&parent);
    return open_tree(&here, folder) ? g_strdup(folder) : NULL;
}

// A setting of a build tree; NULL in an install tree.
static char *cmake_setting(const struct tree *tree, const char *name) {
    g_autofree char *path = g_build_filename(tree->root, "CMakeCache.txt", NULL);
    g_autofree char *start = g_strconcat("\n", name, ":", NULL);
    g_autofree char *text = NULL;
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, start) : NULL;
    const char *value = line ? strchr(line, '=') : NULL;
    return value ? g_strndup(value + 1, strcspn(value + 1, "\r\n")) : NULL;
}

static GPtrArray *component_files(const struct tree *tree) {
    GPtrArray *paths = list_folder(tree->libraries);
    g_autofree char *pattern = g_strconcat("libLLVM?*", tree->suffix, NULL);
    for (unsigned i = paths->len; i-- > 0;) {
        const char *name = strrchr(paths->pdata[i], '/') + 1;
        if (!g_pattern_match_simple(pattern, name) || !g_ascii_isalpha(name[strlen("libLLVM")]))
            g_ptr_array_remove_index(paths, i);
    }
    return paths;
}

static int64_t nanoseconds_of(const struct stat *status) {
    return status->st_mtim.tv_sec * INT64_C(1000000000) + status->st_mtim.tv_nsec;
}

// `ninja opt llc` leaves libLLVM as it was, unless the tools are linked to it. The times of an
// install tree's files say nothing.
static bool is_stale(const struct tree *tree, const char *library) {
    g_autofree char *source = cmake_setting(tree, "CMAKE_HOME_DIRECTORY");
    struct stat whole, part;
    if (!source || !tree->suffix || stat(library, &whole) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(components); i++) {
        g_autofree char *path = component_path(tree, components[i]);
        if (stat(path, &part) == 0 && nanoseconds_of(&part) > nanoseconds_of(&whole))
            return true;
    }
    return false;
}

// Changes when any of the files, or the way that they are linked, does.
static char *link_stamp(const GPtrArray *files, GStrv command) {
    g_autoptr(GString) state = g_string_new(NULL);
    for (char **word = command; *word; word++)
        g_string_append_printf(state, "%s\n", *word);
    for (unsigned i = 0; i < files->len; i++) {
        struct stat status = {0};
        stat(files->pdata[i], &status);
        g_string_append_printf(state, "%jd %jd %jd\n", (intmax_t)status.st_size,
                               (intmax_t)status.st_ino, (intmax_t)nanoseconds_of(&status));
    }
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, state->str, (gssize)state->len);
}

// The compiler that built the tree knows which C++ library goes with it.
static void add_compiler(const struct tree *tree, GStrvBuilder *command) {
    g_autofree char *compiler = cmake_setting(tree, "CMAKE_CXX_COMPILER");
    g_autofree char *libcxx = cmake_setting(tree, "LLVM_ENABLE_LIBCXX");
    const bool usable = compiler && g_file_test(compiler, G_FILE_TEST_IS_EXECUTABLE);
    g_strv_builder_add(command, usable ? compiler : "c++");
    if (libcxx && word_is_among(libcxx, "ON On on YES TRUE True true 1"))
        g_strv_builder_add(command, "-stdlib=libc++");

    // lld takes a tenth of the time of the system's linker.
    g_autofree char *on_path = g_find_program_in_path("ld.lld");
    glob_t found = {0};
    if (on_path || glob("/usr/lib/llvm-*/bin/ld.lld", 0, NULL, &found) == 0) {
        g_autofree char *folder =
            g_path_get_dirname(on_path ? on_path : found.gl_pathv[found.gl_pathc - 1]);
        g_strv_builder_add_many(command, "-fuse-ld=lld", "-B", folder, NULL);
    }
    globfree(&found);
}

static GStrv link_command(const struct tree *tree, const GPtrArray *files, GError **error) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    add_compiler(tree, command);
    g_strv_builder_add_many(command, "-shared", "-Wl,-z,defs,-Bsymbolic,--strip-debug", "-L",
                            tree->libraries, "-Xlinker", "-rpath", "-Xlinker", tree->libraries,
                            "-Wl,--disable-new-dtags,--start-group,--whole-archive,--no-as-needed",
                            NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(components); i++) {
        g_autofree char *path = component_path(tree, components[i]);
        if (!has_component(tree, components[i])) {
            fail_with(error, "%s has not been built. %s", path,
                      g_str_has_prefix(components[i], "X86")
                          ? "LLVM_TARGETS_TO_BUILD must include X86; then build opt and llc."
                          : "Build opt and llc first.");
            return NULL;
        }
        g_strv_builder_add(command, path);
    }
    g_auto(GStrv) optional = g_strsplit(optional_components, " ", -1);
    for (char **component = optional; *component; component++) {
        g_autofree char *path = component_path(tree, *component);
        if (has_component(tree, *component))
            g_strv_builder_add(command, path);
    }
    g_strv_builder_add(command, "-Wl,--no-whole-archive,--as-needed");
    for (unsigned i = 0; g_str_equal(tree->suffix, ".a") && i < files->len; i++)
        g_strv_builder_add(command, files->pdata[i]);
    g_strv_builder_add_many(command, "-Wl,--end-group", "-l:libz.so.1", "-l:libzstd.so.1", NULL);
    return g_strv_builder_end(command);
}

static bool run_linker(const struct tree *tree, GStrv command, const char *output, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add_many(builder, "-o", output, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *complaints = NULL;
    int status;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                      NULL, NULL, &complaints, &status, error)) {
        g_prefix_error(error,
                       "%s has no libLLVM, and linking one needs a C++ compiler: ", tree->root);
        return false;
    }
    if (g_spawn_check_wait_status(status, NULL))
        return true;
    g_auto(GStrv) lines = g_strsplit(complaints, "\n", LINKER_LINES_SHOWN + 1);
    if (g_strv_length(lines) > LINKER_LINES_SHOWN)
        g_clear_pointer(&lines[LINKER_LINES_SHOWN], g_free);
    g_autofree char *shown = g_strjoinv("\n", lines);
    return fail_with(error,
                     "cannot link the libraries in %s into one. Is their build finished, with "
                     "LLVM_ENABLE_PIC on and without sanitizers? The linker says:\n%s",
                     tree->libraries, g_strchomp(shown));
}

// Returns the folder's descriptor, which holds the lock until it is closed; -1 on failure.
static int lock_folder(const char *path, int operation) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || TEMP_FAILURE_RETRY(flock(folder, operation)) == 0)
        return folder;
    close(folder);
    return -1;
}

// Links of earlier builds go, unless a process still uses them.
static void remove_unused(const char *links) {
    g_autoptr(GPtrArray) paths = list_folder(links);
    for (unsigned i = 0; i < paths->len; i++) {
        const int lock = lock_folder(paths->pdata[i], LOCK_EX | LOCK_NB);
        if (lock >= 0) {
            remove_tree(paths->pdata[i]);
            close(lock);
        }
    }
}

static bool link_into(const struct tree *tree, GStrv command, const char *home, GError **error) {
    g_autofree char *library = g_build_filename(home, LINKED_LIBRARY, NULL);
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *unfinished = g_strconcat(library, ".part", NULL);
    g_autofree char *tools = g_build_filename(tree->root, "bin", NULL);
    g_autofree char *link = g_build_filename(home, "bin", NULL);
    if (!make_folder(folder, error) || !run_linker(tree, command, unfinished, error))
        return false;
    return (symlink(tools, link) == 0 && rename(unfinished, library) == 0) ||
           fail_with(error, "cannot write in %s: %s", home, g_strerror(errno));
}

static char *linked_library(const struct tree *tree, GError **error) {
    g_autoptr(GPtrArray) files = component_files(tree);
    g_auto(GStrv) command = link_command(tree, files, error);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, tree->libraries, -1);
    g_autofree char *links = cache_path(name);
    if (!command || !make_folder(links, error))
        return NULL;
    g_autofree char *stamp = link_stamp(files, command);
    g_autofree char *home = g_build_filename(links, stamp, NULL);
    g_autofree char *library = g_build_filename(home, LINKED_LIBRARY, NULL);

    const int lock = lock_folder(links, LOCK_EX);
    bool ready = g_file_test(library, G_FILE_TEST_EXISTS);
    if (!ready) {
        remove_unused(links);
        ready = link_into(tree, command, home, error);
    }
    if (ready)
        lock_folder(home, LOCK_SH); // For as long as this process lives.
    close(lock);
    return ready ? g_steal_pointer(&library) : NULL;
}

char *build_tree_library(const char *root, GError **error) {
    g_auto(opened_tree) opened = {0};
    open_tree(&opened, root);
    g_autoptr(GArray) whole = libraries_in(opened.libraries);
    const char *newest =
        whole->len ? g_array_index(whole, struct llvm_library, whole->len - 1).file : NULL;
    return newest && !is_stale(&opened, newest) ? g_strdup(newest) : linked_library(&opened, error);
}
