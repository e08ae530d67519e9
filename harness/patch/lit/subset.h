// Cuts a test down to some of its functions.
#pragma once

#include <glib.h>

// The text without the function definitions that the named ones do not lead to, and without the
// aliases and variables that need those. Names have no @, quotes or escapes; NULL keeps all. What
// goes leaves its line ends and RUN lines, so every line keeps its number.
GBytes *test_with_only(GBytes *text, GStrv functions);
