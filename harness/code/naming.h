// Says which function of LLVM holds an instruction, from the best that the build offers: debug
// information, a symbol table, its static libraries, or only its exports.
#pragma once

#include "harness/code/image.h"

struct code_name {
    char *function; // "llvm::Foo::bar", or "a static function at 0x5f1da00, after llvm::Foo::bar"
    char *place;    // "File.cpp:123", "File.cpp" or ""
    bool is_inline; // As far as is known, it comes from a header.
};

// A struct code_name for each of the offsets (uint32_t), which must lie in the image.
GArray *name_code(const struct image *image, const GArray *offsets);

// Stands for an instruction in every build in which its function is the same, wherever that lies.
uint64_t code_fingerprint(const struct image *image, uint32_t offset);
