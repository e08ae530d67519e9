// Makes a whole module of an input: compiles C, C++ and Rust, and links in the library code that a
// program calls.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Whether the name ends in .c, .cpp, .cc, .cxx, .c++ or .rs, in any case.
bool needs_front_end(const char *path);

// As source_read, but source code gives its IR before any optimization, with its libraries
// if it has a main.
GBytes *read_as_ir(const char *path, GError **error);

// IR with the C and C++ library code that its main needs; `source` itself where there is none,
// or where `name` is that of source code.
GBytes *with_library(const char *name, GBytes *source, GError **error);

// Front ends name x86-64 on every function, which would overrule the CPU of a configuration.
GBytes *without_default_cpu(GBytes *source);
