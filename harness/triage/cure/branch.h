// The conditional jumps of the loaded LLVM, by their offsets in its image.
#pragma once

#include "harness/code/image.h"

// One way out of a conditional jump.
struct branch {
    uint32_t jump;
    bool taken;
};

static inline uint64_t branch_number(struct branch branch) {
    return (uint64_t)branch.jump << 1 | branch.taken;
}

static inline struct branch branch_numbered(uint64_t number) {
    return (struct branch){number >> 1, number & 1};
}

// Found on first use. It has no functions where the library lacks an unwind table.
const struct image *loaded_image(void);

// The first conditional jump that control reaches from a block's start, if it meets no other jump.
bool jump_after(uint32_t block, uint32_t *jump);

// False where no conditional jump is at that offset.
bool branch_target(struct branch branch, uint32_t *block);

// Whether the jump only asks if the call before it returned a null pointer.
bool tests_returned_pointer(uint32_t block, uint32_t jump);

// Rewrites the jump so that it always goes the other way. The code must be writable.
void branch_block(struct branch branch);
