#include "ir/libllvm/rustc.h"

#include "support/error.h"

#include <string.h>

char *find_rustc(GError **error) {
    const char *chosen = g_getenv("RUSTC");
    char *rustc = g_find_program_in_path(chosen && *chosen ? chosen : "rustc");
    if (!rustc && chosen && *chosen)
        fail_with(error, "RUSTC names '%s', which is no program", chosen);
    else if (!rustc)
        fail_with(error, "rustc is not installed; put it on the path, or name it in RUSTC");
    return rustc;
}

static char *output_of(const char *const *command, const char *const *environment, GError **error) {
    g_autofree char *output = NULL, *messages = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)command, (char **)environment, G_SPAWN_DEFAULT, NULL, NULL,
                      &output, &messages, &status, error))
        return NULL;
    if (status == 0)
        return g_strchomp(g_steal_pointer(&output));
    fail_with(error, "%s fails: %.*s", command[0], (int)strcspn(messages, "\n"), messages);
    return NULL;
}

char *ask_rustc(const char *option, GError **error) {
    g_autofree char *rustc = find_rustc(error);
    return rustc ? output_of((const char *[]){rustc, option, NULL}, NULL, error) : NULL;
}

unsigned rustc_llvm_major(GError **error) {
    static const char label[] = "LLVM version: ";
    g_autofree char *version = ask_rustc("-vV", error);
    const char *line = version ? strstr(version, label) : NULL;
    if (version && !line)
        fail_with(error, "rustc does not say which LLVM it has");
    return line ? strtoul(line + strlen(label), NULL, 10) : 0;
}

// rustup's is in the sysroot and a distribution's is not, so the dynamic loader is asked.
char *rustc_llvm_library(GError **error) {
    g_autofree char *sysroot = ask_rustc("--print=sysroot", error);
    if (!sysroot)
        return NULL;
    g_autofree char *rustc = g_build_filename(sysroot, "bin", "rustc", NULL);
    g_autofree char *libraries = output_of(
        (const char *[]){rustc, NULL}, (const char *[]){"LD_TRACE_LOADED_OBJECTS=1", NULL}, error);
    if (!libraries)
        return NULL;
    g_autoptr(GRegex) regex = g_regex_new("\tlibLLVM\\S* => (.*) \\(0x", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(regex, libraries, 0, &match))
        return g_match_info_fetch(match, 1);
    fail_with(error, "%s has no libLLVM of its own: LLVM is linked into it", rustc);
    return NULL;
}
