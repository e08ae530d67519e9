// Error messages for the user.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Sets *error to a message for the user and returns false.
bool fail_with(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints "diverge: MESSAGE" on standard error.
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
