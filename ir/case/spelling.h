// Rewrites IR in the syntax of older LLVMs. Newer ones still read that, but not the reverse, so a
// reproducer in the older syntax can be tried on every version.
#pragma once

#include <glib.h>

// Rewrites text as LLVM prints it. It goes by patterns, so check the result before relying on it.
GBytes *in_older_spelling(GBytes *source);
