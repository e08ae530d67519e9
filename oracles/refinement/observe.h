// What can be seen of a run from outside, at a call and at its end. The source records it, and the
// target is held to the record: a difference stops the target's run.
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

// 0 for an object that has no name to be known by, which passes may merge, replace and move.
uint32_t identity_of(const struct object *object);

// Whether LLVM may take it that a stub reaches the region only through its arguments.
bool is_private(const struct side *side, unsigned region);
