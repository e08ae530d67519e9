// Checks each call of LLVM's C API as a build with assertions would, on any build. A violation,
// in this process or in one forked from it, makes the test program fail when it exits.
#pragma once

#include <stdbool.h>

// Once LLVM is loaded. load_llvm does this.
void check_preconditions(void);

// Whether precondition_rules.c has an entry for the function, be it "no precondition".
bool has_precondition_rule(const char *function);

// The violations so far, one a line, which then no longer count. Empty if there are none.
char *take_violations(void);
