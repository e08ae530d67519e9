// Cuts a test down to some of its functions.
#pragma once

#include <glib.h>

// Keeps the named functions and those that they refer to. Other definitions are removed, with the
// aliases and variables that need them. Names are given without @, quotes or escapes, and NULL
// keeps everything. Removed text leaves its line ends and RUN lines behind, so every line keeps its
// number.
GBytes *test_with_only(GBytes *text, GStrv functions);
