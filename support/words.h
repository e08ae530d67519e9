// Small fixed sets of names, written as one string.
#pragma once

#include <stdbool.h>

// Whether `word` is among the space-separated `patterns`. In those, a leading or trailing `*`
// stands for any text.
bool word_is_among(const char *word, const char *patterns);
