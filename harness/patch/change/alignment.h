// Finds which blocks of a function differ from those of its earlier version.
#pragma once

#include "harness/patch/change/pairing.h"

// Appends their offsets (uint32_t) in the new function; for a deletion, those of the blocks on each
// side. Appends none where the two differ at most in padding and in what they refer to. Several
// threads may call it at once.
void append_differing_blocks(GArray *offsets, const struct pairing *pairs, uint32_t new,
                             uint32_t old);
