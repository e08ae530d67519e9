// Links one x86-64 ELF object into this process, against the runtime alone. LLVM's own JIT linker
// would be slower, would hide the stack maps, and is not the code under test.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct image {
    void *main;
    GPtrArray *missing;    // Symbols that the runtime lacks. Calling one traps.
    GHashTable *sections;  // The names of LLVM's own, to GBytes.
    GHashTable *functions; // The names of those that it defines, to their addresses.
    GPtrArray *constructors, *destructors; // Each in the order in which they run.
};

// Also registers the object's frames with the unwinder. A process loads one object.
bool image_load(const uint8_t *object, struct image *image, GError **error);
