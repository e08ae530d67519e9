// Small functions from nothing, for the lane. A shape is a kind of function, with the passes that
// have the most to do with it.
#pragma once

#include "mutators/lane/mutate.h"
#include "oracles/result/family.h"
#include "support/rng.h"

unsigned shape_count(void);
const char *shape_name(unsigned shape);
unsigned shape_weight(unsigned shape); // Its share of the time.
enum family shape_family(unsigned shape);

// One of its pipelines, as in a `; config:` line.
char *shape_passes(unsigned shape, struct rng *rng);

// A new external function in the mutator's module. It verifies.
LLVMValueRef shape_function(lane_mutator *mutator, unsigned shape, const char *name);
