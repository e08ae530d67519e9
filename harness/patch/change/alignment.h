// Finds which blocks of a function differ from those of its earlier version.
#pragma once

#include "harness/patch/change/pairing.h"

// Appends the offsets (uint32_t) of the new function's blocks that differ. Where code was deleted,
// the blocks before and after the gap count. Padding, and the addresses that the code refers to, do
// not count. Several threads may call it at once.
void append_differing_blocks(GArray *offsets, const struct pairing *pairs, uint32_t new,
                             uint32_t old);
