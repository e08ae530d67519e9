// The programs in tests/reduce/data, and ways to look at what became of them.
#pragma once

#include "tests/support/testing.h"

GBytes *read_sample(const char *name);

// Whether a regular expression matches anywhere in the text.
bool text_matches(GBytes *text, const char *pattern);

// These print the text when they fail.
void assert_matches(GBytes *text, const char *pattern);
void assert_lacks(GBytes *text, const char *pattern);
