// Turns a case into a new parent by running its own pass pipeline on it. That gives mutators
// vectorized and unrolled code to work on, which they seldom write themselves.
#pragma once

#include <glib.h>

// The case as its passes leave it, under the same configuration. The passes run in a child. NULL
// where none ran, or the result would make a poor parent.
GBytes *optimized_case(GBytes *source);
