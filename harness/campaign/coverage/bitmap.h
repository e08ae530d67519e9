// A set of LLVM's basic blocks, one bit for each.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bitmap_size(uint32_t block_count) {
    return ((size_t)block_count + 7) / 8;
}

static inline bool bitmap_has(const uint8_t *bitmap, uint32_t block) {
    return (bitmap[block / 8] >> (block % 8)) & 1;
}

static inline void bitmap_set(uint8_t *bitmap, uint32_t block) {
    bitmap[block / 8] |= 1 << (block % 8);
}

static inline uint32_t bitmap_count(const uint8_t *bitmap, uint32_t block_count) {
    uint32_t count = 0;
    for (size_t i = 0; i < bitmap_size(block_count); i++)
        count += __builtin_popcount(bitmap[i]);
    return count;
}
