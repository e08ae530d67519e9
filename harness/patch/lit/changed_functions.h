// Compares two versions of a test.
#pragma once

#include <glib.h>

// The functions that are new, or whose definition or CHECK lines differ. Failing those, NULL (for
// all) if RUN lines, declarations, globals or the like differ. Otherwise an empty list.
GStrv changed_functions(const char *old_text, const char *new_text);
