// Escapes text for HTML and XML.
#pragma once

#include <glib.h>

// Appends any bytes as HTML or XML text, also fit for a quoted attribute. What XML cannot hold
// (bad UTF-8, control characters) becomes U+FFFD. NULL appends nothing.
void markup_append(GString *out, const char *text);
