// The machine code of the loaded libLLVM.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct code_range {
    uint32_t start, end; // Offsets from image.code.
};

struct image {
    uintptr_t base; // Where the library is loaded.
    uint8_t *code;  // Whole pages.
    size_t size;
    GArray *functions; // struct code_range, in order.
};

bool image_find(struct image *image, GError **error);
void image_clear(struct image *image);

// The offset (uint32_t) of every basic block, in order.
GArray *image_blocks(const struct image *image);

struct image_symbol {
    uintptr_t address;
    const char *name; // Mangled.
};

// The functions that the library exports and defines in one place only, in order of address.
GArray *image_symbols(void);
