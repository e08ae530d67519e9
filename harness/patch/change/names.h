// Names the functions of a build, even those without a symbol, for the answer of `diverge patch`.
#pragma once

#include "harness/patch/change/program.h"

// For each function without a name, finds a named function that calls it, or NO_NODE.
uint32_t *find_named_callers(const program *build);

char *function_name(const program *build, uint32_t function, const uint32_t *named_callers);
char *table_name(const program *build, uint32_t table);
