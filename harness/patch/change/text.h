// Strings among a build's data. A linker merges them, so what lies around one is chance.
#pragma once

#include "harness/patch/change/program.h"

// The printable string at an offset in a piece of data, which may run on past its end; or NULL.
const char *text_in(const struct node *data, uint32_t offset);

// Whether the piece holds nothing but such strings, and is no table of small numbers.
bool holds_strings(const struct node *data);

// The path of a source file counts without its folders, as two builds have two checkouts.
bool same_text(const char *one, const char *other);

// A hash that agrees with same_text; 0 where there is no string, or one so short that a table may
// start with the same bytes.
uint64_t text_key(const struct node *data, uint32_t offset);
