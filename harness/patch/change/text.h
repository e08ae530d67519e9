// Compares strings in a build's data. A linker merges strings, so the bytes around one mean
// nothing.
#pragma once

#include "harness/patch/change/program.h"

// The printable string at an offset in a piece of data, which may run on past its end; or NULL.
const char *text_in(const struct node *data, uint32_t offset);

// Whether the piece holds nothing but such strings, and is no table of small numbers.
bool holds_strings(const struct node *data);

// Paths of source files are compared without their folders, since the builds may come from
// different checkouts.
bool same_text(const char *one, const char *other);

// A hash that is equal wherever same_text is true. It is 0 if there is no string, or if the string
// is so short that it could be the start of a table.
uint64_t text_key(const struct node *data, uint32_t offset);
