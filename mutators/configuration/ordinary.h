// The configurations that clang, rustc and statepoint runtimes really use.
#pragma once

#include "mutators/core/mutator.h"

// For a fixed share of cases, replaces the passes with a default pipeline at the code generator's
// level, and drops hidden options. The share is not learned: rare passes and options always reach
// more new blocks, but few users can hit their bugs.
void maybe_make_ordinary(mutation *m);
