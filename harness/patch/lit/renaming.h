// Renames symbols in IR text.
#pragma once

#include "harness/patch/lit/outline.h"

// A table from symbols, as token_symbol gives them, to new ones that need no quotes. It owns both.
GHashTable *renaming_new(void);

// Labels follow the `%name` of their uses. Comments are dropped.
void append_renamed(GString *text, const char *start, const char *end, GHashTable *renaming);

// A function's text with names for its numbered arguments, blocks and values. It comes back as it
// was where that would not be safe.
char *with_named_values(const outline *module, const struct entity *function);
