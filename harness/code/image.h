// The machine code of the loaded LLVM. The code of its shared objects is numbered as one run of
// bytes, so an offset means the same in every process.
#pragma once

#include "ir/libllvm/objects.h"

#include <stdint.h>

struct code_range {
    uint32_t start, end;
};

struct code_segment {
    const struct llvm_object *object;
    uint8_t *code; // Whole pages.
    struct code_range range;
};

struct image {
    GArray *segments;  // struct code_segment, in order.
    GArray *functions; // struct code_range, in order.
    size_t size;
};

bool image_find(struct image *image, GError **error);
void image_clear(struct image *image);

uint8_t *image_code(const struct image *image, uint32_t offset);

// False for an address outside the code. A signal handler may call it.
bool image_offset(const struct image *image, uintptr_t address, uint32_t *offset);

// The index of the first function that ends after the offset, or the number of functions.
unsigned image_first_function(const struct image *image, uint32_t offset);
const struct code_range *image_function_at(const struct image *image, uint32_t offset); // Or NULL.

// The offset (uint32_t) of every basic block, in order.
GArray *image_blocks(const struct image *image);

// Appends those of one function, whose first byte is at `code`.
void append_blocks(GArray *blocks, const uint8_t *code, struct code_range function);

// The functions (struct code_range, in order) that an object's .eh_frame_hdr lists, by their
// addresses in the object. `address` is that of the index itself, which may be NULL.
GArray *unwound_functions(const void *frame_index, uint32_t address);

struct image_symbol {
    uint32_t offset;
    const char *name; // Mangled.
};

// The functions that the segment exports and defines in one place only, in order.
GArray *segment_symbols(const struct code_segment *segment);
