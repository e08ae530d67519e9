#include "harness/triage/directives.h"

#include <string.h>

char *source_text(GBytes *source) {
    gsize size;
    const char *data = g_bytes_get_data(source, &size);
    return g_strndup(data ? data : "", size);
}

GBytes *replace_directives(GBytes *source, const char *keys, const char *lines) {
    g_autofree char *pattern = g_strdup_printf("^[ \\t]*;[; \\t]*(?:%s):[^\\n]*\\n?", keys);
    g_autoptr(GRegex) directive = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = source_text(source);
    g_autofree char *rest = g_regex_replace_literal(directive, text, -1, 0, "", 0, NULL);
    char *edited = g_strconcat(lines, rest, NULL);
    return g_bytes_new_take(edited, strlen(edited));
}

GBytes *without_directives(GBytes *source, const char *keys) {
    return replace_directives(source, keys, "");
}

GBytes *with_config(GBytes *source, const struct config *config) {
    g_autofree char *settings = config_format(config);
    g_autofree char *line = g_strdup_printf("; config: %s\n", settings);
    return replace_directives(source, "config", line);
}

char *one_line(const char *text) {
    char *line = g_utf8_make_valid(text ? text : "", -1);
    for (char *c = line; *c; c++) {
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    }
    return g_strstrip(line);
}
