// Whether two runs of a program behaved alike.
#pragma once

#include "oracles/result/behaviour.h"

#include <stdbool.h>

// One line that says how `actual` differs, or NULL where it does not. The caller frees it.
char *behaviour_difference(const struct behaviour *expected, const struct behaviour *actual);

// The index of the first deopt value that differs or that only one side has; -1 for none.
int deopt_difference(const GArray *expected, const GArray *actual);

// The low 64 bits of a DEOPT_BITS value.
uint64_t deopt_bits(const struct deopt_value *value);

// The offset of the start of the first line in which the two differ.
size_t first_different_line(const GString *expected, const GString *actual, unsigned *number);
