// Corpus minimization as set cover: chooses few cases that reach all the blocks that any case does.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct cover cover;

cover *cover_new(void);
void cover_free(cover *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cover, cover_free)

// Adds the next case, numbered from 0. `size` breaks ties in favour of the smaller.
void cover_add(cover *problem, const uint32_t *blocks, size_t count, size_t size);

unsigned cover_block_count(const cover *problem);

// The numbers (unsigned) of the chosen cases, in order. None can go without losing a block. The
// very fewest is NP-hard to find; this is the greedy choice, pruned.
GArray *cover_solve(const cover *problem);
