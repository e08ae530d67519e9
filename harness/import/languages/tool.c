#include "harness/import/languages/tool.h"

#include <string.h>

#include "support/error.h"

bool add_user_options(GStrvBuilder *command, const char *variable, GError **error) {
    const char *options = g_getenv(variable);
    if (!options || !options[strspn(options, " \t\n")])
        return true;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(options, NULL, &words, error)) {
        g_prefix_error(error, "%s: ", variable);
        return false;
    }
    g_strv_builder_addv(command, (const char **)words);
    return true;
}

char *run_front_end(GStrvBuilder *command, const char *path, GError **error) {
    // Both take a leading dash for an option, and a leading @ for a file of options.
    g_autofree char *operand = g_strconcat(strchr("-@", path[0]) ? "./" : "", path, NULL);
    g_strv_builder_add(command, operand);
    g_auto(GStrv) words = g_strv_builder_end(command);
    g_autofree char *output = NULL, *messages = NULL;
    int status;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &messages, &status,
                      error))
        return NULL;
    if (status == 0 && strstr(output, "target triple = "))
        return g_steal_pointer(&output);
    g_autoptr(GRegex) regex = g_regex_new("^(.*: )?(fatal )?error(\\[\\w+\\])?: .*",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *line =
        g_regex_match(regex, messages, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    if (!line)
        fail_with(error, "%s: %s %s", path, words[0], status ? "failed" : "wrote no IR");
    else if (strstr(line, path) || !g_str_has_prefix(line, "error"))
        fail_with(error, "%s", line);
    else
        fail_with(error, "%s: %s", path, line);
    return NULL;
}
