// Mutators write little that looks like a vectorizer's or an unroller's output. A case that has
// been through its own passes is a parent that does.
#pragma once

#include <glib.h>

// The case as its passes leave it, under the same configuration. The passes run in a child. NULL
// where none ran, or the result would make a poor parent.
GBytes *optimized_case(GBytes *source);
