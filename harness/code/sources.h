// Names every function of a stripped libLLVM, and its source file, by finding the same code in the
// static libraries of the same build.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct sources sources;

struct source_place {
    const char *file;     // "X86ISelLowering.cpp"
    const char *function; // Mangled.
};

sources *sources_new(void);
void sources_free(sources *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sources, sources_free)

// Reads a static library that has a section for each function, as LLVM's builds make them.
bool sources_add_library(sources *known, const char *path, GError **error);

// NULL for a very short function, and for inline ones, which belong to no one file.
const struct source_place *sources_find(const sources *known, const uint8_t *code, size_t size);
