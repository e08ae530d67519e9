#include "harness/report/html.h"

#include "support/markup.h"

void html_element(GString *out, const char *tag, const char *text) {
    g_string_append_printf(out, "<%s>", tag);
    markup_append(out, text);
    g_string_append_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_number(GString *out, const char *tag, double number) {
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%.0f", number);
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    html_element(out, tag, digits->str);
}

void html_table_start(GString *out, const char *const *titles) {
    g_string_append(out, "<table class=\"figures\"><tr>");
    for (; *titles; titles++)
        html_element(out, "th scope=\"col\"", *titles);
    g_string_append(out, "</tr>\n");
}
