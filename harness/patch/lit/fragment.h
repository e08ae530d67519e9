// Fits a module into a test file, so that the file with it appended is still one module.
#pragma once

#include "harness/patch/lit/renaming.h"

struct fragment {
    outline *module;      // What has to be added to the test.
    GHashTable *renaming; // From the original's symbols to those.
    char *function;       // The new symbol of the main function; NULL if nothing is defined.
};

// The main function is the one named `function`, or else main, or else the first. It gets a new
// name, made from the title.
struct fragment fragment_for(const outline *original, const outline *test, const char *function,
                             const char *title);
void fragment_clear(struct fragment *fragment);
