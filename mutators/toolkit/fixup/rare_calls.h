// LLVM miscompiles some kinds of call so often that they would hide other bugs in the same case.
// Each kind is therefore allowed in only a small share of cases.
#pragma once

#include "mutators/core/mutator.h"

bool swarm_allows_rare_calls(const mutation *m);
