// The smallest program, from which every generated case grows.
#pragma once

#include "mutators/core/mutator.h"

#define INPUTS_NAME "inputs"

// Fills an empty module with a small kernel, and a main that calls it on each row of the global
// INPUTS_NAME and prints the results.
void build_skeleton(mutation *m);
