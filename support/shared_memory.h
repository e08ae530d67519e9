// Memory that a campaign's processes share. It has no name, so it ends with the last of them.
#pragma once

#include <glib.h>

// A descriptor for `size` zero bytes, closed on exec; -1 on failure.
int shared_memory_new(const char *purpose, size_t size, GError **error);

// Maps all of it for writing, far from everything else: miscompiled code runs in children that
// inherit the mapping, and its stray stores land near its own data.
void *shared_memory_map(int descriptor, GError **error);
