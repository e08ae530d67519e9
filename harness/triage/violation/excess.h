// Finds the flag, attribute or metadata that a pass should not have left in its output: without it,
// the output refines the input.
#pragma once

#include "oracles/check/check.h"

typedef struct excess {
    char *name;          // "ninf", "range", "!align"; "nuw nsw" where they must go together.
    char *holder;        // "llvm.fabs", "add", "a function".
    char *line;          // The output's line that has it.
    unsigned start, end; // Where it is in that line.
    bool is_new;         // The input has it nowhere.
} excess;

// `result` is a violation with its optimized module. NULL where dropping one is not enough.
excess *find_excess(GBytes *source, const check_result *result);

void excess_free(excess *found);
