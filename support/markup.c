#include "support/markup.h"

void markup_append(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const gboolean forbidden =
            (c < ' ' && c != '\n' && c != '\t') || c == 0xfffe || c == 0xffff;
        g_string_append_unichar(allowed, forbidden ? 0xfffd : c);
    }
    g_autofree char *escaped = g_markup_escape_text(allowed->str, allowed->len);
    g_string_append(out, escaped);
}
