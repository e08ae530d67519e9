// Observes a run from outside, at each call of a stub and at its end. The source's run records what
// is seen. The target's run is compared with that record, and stops at the first difference.
#pragma once

#include "oracles/refinement/pair.h"

// Returns the source's event for this call.
struct event *observe_call(struct side *side, const struct stub_call *call);
void observe_end(struct side *side);

// What lies at an offset in an object: a whole pointer, or one byte. Returns how many bytes it
// takes.
unsigned observe_at(struct side *side, const struct object *object, uint64_t offset,
                    struct observed *out);
struct observed observe_cell(struct side *side, const cell *value);

// Identifies an object in a way that is the same on both sides. It is 0 for objects that passes may
// merge, replace or move.
uint32_t identity_of(const struct object *object);

// Whether LLVM may assume that a stub reaches the region only through its arguments.
bool is_private(const struct side *side, unsigned region);
