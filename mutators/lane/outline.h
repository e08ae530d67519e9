// A function's instructions as hashes, to tell what passes did to it. Unlike function_fingerprint,
// these are the same in every process, and they overlook some details.
#pragma once

#include "ir/libllvm/llvm.h"

enum { OUTLINE_LIMIT = 256 }; // Instructions. Later ones are left out.

struct outline {
    unsigned count;
    LLVMValueRef instructions[OUTLINE_LIMIT];
    uint64_t kinds[OUTLINE_LIMIT]; // A hash of each one's opcode or intrinsic.
    // These also cover its type, flags, attributes, constants and the kinds of its operands.
    uint64_t hashes[OUTLINE_LIMIT];
    uint64_t forms[OUTLINE_LIMIT]; // The same without its type and the constants' values.
    uint64_t hash;                 // Of the whole function.
};

void outline_function(struct outline *outline, LLVMValueRef function);

// Whether `other` has no instruction like the one at `position` in `outline`.
bool outline_lacks(const struct outline *other, const struct outline *outline, unsigned position);

// A hash that identifies a transformation, by the kinds of instruction that it removed and added.
uint64_t outline_change(const struct outline *source, const struct outline *target);

static inline uint64_t hash_with(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}
