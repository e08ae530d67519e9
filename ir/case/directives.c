#include "ir/case/directives.h"

#include <string.h>

char *source_text(GBytes *source) {
    gsize size;
    const char *data = g_bytes_get_data(source, &size);
    return g_strndup(data ? data : "", size);
}

GBytes *replace_directives(GBytes *source, const char *keys, const char *lines) {
    g_autofree char *pattern = g_strdup_printf("^(?:%s)$", keys);
    g_autoptr(GRegex) replaced = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    gsize size, kept = 0;
    const char *text = g_bytes_get_data(source, &size);
    GString *edited = g_string_new(lines);
    for (struct directive next = {0}; source_next_directive(source, &next);) {
        if (!g_regex_match(replaced, next.key, 0, NULL))
            continue;
        g_string_append_len(edited, text + kept, (gssize)(next.start - kept));
        kept = next.end;
    }
    if (kept < size)
        g_string_append_len(edited, text + kept, (gssize)(size - kept));
    return g_string_free_to_bytes(edited);
}

GBytes *without_directives(GBytes *source, const char *keys) {
    return replace_directives(source, keys, "");
}

GBytes *with_config(GBytes *source, const struct config *config) {
    g_autofree char *line = config_line(config);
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
