// Writes a JUnit XML test suite.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum junit_outcome { JUNIT_PASSED, JUNIT_SKIPPED, JUNIT_FAILED, JUNIT_ERROR };

typedef struct junit junit;

junit *junit_new(const char *suite);
void junit_free(junit *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(junit, junit_free)

// `message` is one line and `details` any text; either may be NULL.
void junit_add(junit *suite, const char *name, enum junit_outcome outcome, const char *message,
               const char *details);

bool junit_write(const junit *suite, const char *path, GError **error);
