// Helpers that write HTML.
#pragma once

#include <glib.h>

// Appends <tag>text</tag>, with the text escaped. `tag` may carry attributes.
void html_element(GString *out, const char *tag, const char *text);

// The same for a whole number, with its thousands set apart.
void html_number(GString *out, const char *tag, double number);

// A header row from a NULL-terminated list. Titles after the first are set over numbers.
void html_table_start(GString *out, const char *const *titles);
