// What the import tests share.
#pragma once

#include "harness/import/import.h"
#include "tests/support/testing.h"

import_result *import_text(const char *text, enum import_purpose purpose);

// The text of the first case for that function, which must exist.
char *case_for(const import_result *result, const char *function);

// The same for a module's function @f, straight from the module's text.
char *driver_for(const char *text);

// What the case prints in the interpreter. Its result must be defined.
char *output_of(const char *text);

// A copy of the text in which `from`, which must occur, becomes `to`.
char *replaced(const char *text, const char *from, const char *to);

// Fails the test unless compiled code agrees with the interpreter, unoptimized and optimized.
void assert_agrees(const char *text);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("no '%s' in:\n%s", part, text);                                               \
    } while (0)

#define assert_lacks(text, part)                                                                   \
    do {                                                                                           \
        if (strstr(text, part))                                                                    \
            fail_msg("'%s' in:\n%s", part, text);                                                  \
    } while (0)
