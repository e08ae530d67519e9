// Decides whether a reference in the new build means the same as one in the baseline. References to
// paired functions (pairing.h) do, even if those functions differ, so that a change does not spread
// to their callers. Data is compared by its contents.
#pragma once

#include "harness/patch/change/pairing.h"

typedef struct equality equality;

equality *equality_new(const struct pairing *pairs);
void equality_free(equality *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(equality, equality_free)

bool same_target(equality *known, uint32_t new_address, uint32_t old_address);

// For a node of the new build: whether same_target has compared it, and whether it found it the
// same.
bool was_compared(const equality *known, uint32_t node);
bool was_found_same(const equality *known, uint32_t node);

// Whether the data that same_target has not compared is the same in both builds, whatever its
// order.
bool same_remaining_data(const equality *known);
