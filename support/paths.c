#include "support/paths.h"

#include <glib.h>

char *own_executable(void) {
    char *path = g_file_read_link("/proc/self/exe", NULL);
    // The kernel marks a program that was rebuilt or upgraded while it ran.
    const char *mark = " (deleted)";
    if (path && g_str_has_suffix(path, mark))
        path[strlen(path) - strlen(mark)] = '\0';
    return path;
}

// A build folder holds the program itself; an installation holds it in bin.
static char *under_prefix(const char *folder, const char *name) {
    g_autofree char *executable = own_executable();
    g_autofree char *home = g_path_get_dirname(executable);
    g_autofree char *prefix =
        g_str_has_suffix(home, "/bin") ? g_path_get_dirname(home) : g_strdup(home);
    return g_build_filename(prefix, folder, "diverge", name, NULL);
}

char *data_path(const char *name) {
    return under_prefix("share", name);
}

char *plugin_path(const char *name) {
    return under_prefix("lib", name);
}

char *cache_path(const char *name) {
    return g_build_filename(g_get_user_cache_dir(), "diverge", name, NULL);
}
