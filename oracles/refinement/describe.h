// Describes a counterexample in words: the input, and what each side did where they first differ.
#pragma once

#include "oracles/refinement/pair.h"

// These are called at the moment of the difference, while the target's state is there to read. They
// set the pair's two texts.
void describe_call_difference(struct pair *pair, const struct event *event,
                              const struct stub_call *call);
void describe_end_difference(struct pair *pair, const struct event *event, const cell *values);
void describe_memory_difference(struct pair *pair, const struct difference *where,
                                unsigned position, const struct object *object, uint64_t offset);

// After a run of both sides that ended in a violation.
counterexample *describe_counterexample(struct pair *pair);
