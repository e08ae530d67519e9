#include "support/error.h"

#include <stdio.h>

bool fail_with(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("diverge"), 1, format, arguments));
    va_end(arguments);
    return false;
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "diverge: %s\n", message);
}
