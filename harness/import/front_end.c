#include "harness/import/front_end.h"

#include <string.h>

#include "harness/import/pack.h"
#include "ir/case/case.h"
#include "ir/case/source.h"
#include "ir/libllvm/library.h"
#include "support/error.h"

enum { OLDEST_CLANG = 15 }; // The first to write opaque pointers.

static const char *language_of(const char *path) {
    static const char *const cpp_extensions[] = {".cpp", ".cc", ".cxx", ".c++", NULL};
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    if (strcmp(extension, ".c") == 0)
        return "c";
    return g_strv_contains(cpp_extensions, extension) ? "c++" : NULL;
}

bool has_c_extension(const char *path) {
    return language_of(path) != NULL;
}

static char *find_clang(void) {
    char *clang = llvm_companion_tool("clang");
    for (unsigned major = llvm_major() - 1; !clang && major >= OLDEST_CLANG; major--) {
        g_autofree char *name = g_strdup_printf("clang-%u", major);
        clang = g_find_program_in_path(name);
    }
    return clang;
}

static GBytes *run_clang(const char *clang, const char *language, const char *path,
                         GError **error) {
    // clang takes a leading dash for an option, and a leading @ for a file of options.
    g_autofree char *operand = g_strconcat(strchr("-@", path[0]) ? "./" : "", path, NULL);
    // At -O0 every function would be marked optnone.
    const char *command[] = {clang,
                             "-target",
                             TARGET_TRIPLE,
                             "-S",
                             "-emit-llvm",
                             "-O1",
                             "-Xclang",
                             "-disable-llvm-passes",
                             "-ffp-contract=off",
                             "-fno-stack-protector",
                             "-U_FORTIFY_SOURCE",
                             "-fno-crash-diagnostics",
                             "-w",
                             "-o",
                             "-",
                             "-x",
                             language,
                             operand,
                             NULL};
    g_autofree char *output = NULL, *messages = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &messages,
                      &status, error))
        return NULL;
    if (status == 0)
        return g_bytes_new(output, strlen(output));
    const char *line = strstr(messages, "error: ");
    while (line && line > messages && line[-1] != '\n')
        line--;
    if (line)
        fail_with(error, "%.*s", (int)strcspn(line, "\n"), line);
    else
        fail_with(error, "%s: %s failed", path, clang);
    return NULL;
}

static GBytes *compile_to_ir(const char *path, GError **error) {
    g_autofree char *clang = find_clang();
    if (!clang) {
        fail_with(error, "%s: C and C++ need clang-%u or an older clang, and none is installed",
                  path, llvm_major());
        return NULL;
    }
    // FILE.C is C where names ignore case, and C++ by Unix tradition.
    if (g_str_has_suffix(path, ".C")) {
        GBytes *as_c = run_clang(clang, "c", path, NULL);
        return as_c ? as_c : run_clang(clang, "c++", path, error);
    }
    return run_clang(clang, language_of(path), path, error);
}

GBytes *read_as_ir(const char *path, GError **error) {
    if (pack_has_extension(path)) {
        fail_with(error, "%s: a corpus pack holds many cases; 'diverge import' writes them out",
                  path);
        return NULL;
    }
    // Reading a C file too holds it to the same limits.
    g_autoptr(GBytes) source = source_read(path, error);
    return source && has_c_extension(path) ? compile_to_ir(path, error) : g_steal_pointer(&source);
}
