// Compares two versions of a test.
#pragma once

#include <glib.h>

// Returns the names of the functions that are new, or whose definition or CHECK lines differ. If
// there are none, but RUN lines, declarations or globals differ, it returns NULL, which means all
// functions. If nothing differs, the list is empty.
GStrv changed_functions(const char *old_text, const char *new_text);
