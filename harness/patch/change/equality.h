// Whether a target in the new build is as good as one in the baseline. Paired functions are, even
// if they differ, so a change does not spread to callers. Data is compared by what it holds.
#pragma once

#include "harness/patch/change/pairing.h"

typedef struct equality equality;

equality *equality_new(const struct pairing *pairs);
void equality_free(equality *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(equality, equality_free)

bool same_target(equality *known, uint32_t new_address, uint32_t old_address);

// Of a node of the new build: whether same_target has looked into it, and has found it the same.
bool was_compared(const equality *known, uint32_t node);
bool was_found_same(const equality *known, uint32_t node);

// Compares, in any order, the data that same_target has not looked at.
bool same_remaining_data(const equality *known);
