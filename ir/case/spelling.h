// Newer LLVMs still read what older ones wrote, but not the reverse. A reproducer in the older
// spelling can be tried on every version, which is how a regression shows.
#pragma once

#include <glib.h>

// Rewrites text as LLVM prints it. It goes by patterns, so check the result before relying on it.
GBytes *in_older_spelling(GBytes *source);
