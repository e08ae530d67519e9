// Compiles C and C++ inputs to IR with clang.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Whether the name ends in .c, .cpp, .cc, .cxx or .c++, in any case.
bool has_c_extension(const char *path);

// As source_read, but C and C++ give their IR before any optimization, from the clang that matches
// the loaded LLVM or, failing that, an older one.
GBytes *read_as_ir(const char *path, GError **error);
