// A violation's two sides as text for people.
#pragma once

#include "oracles/check/check.h"

// The optimized module, without the comments and the file name that LLVM prints.
char *printed_output(const check_result *result);

// One module with the function before the passes as @src and after them as @tgt, as Alive2 takes
// it. NULL where that does not show the violation, as when the fault lies in a callee.
char *source_target_pair(GBytes *source, const check_result *result);
