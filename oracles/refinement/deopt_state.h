// The deopt state of a call is observed like further arguments: a runtime may read it, and what it
// points to, whenever the call is in progress.
#pragma once

#include "oracles/refinement/pair.h"

// The call with the state of all frames after its arguments, as inlining would join them. Its site
// counts them in `deopt_count`. It lasts until the source runs again.
struct stub_call with_deopt_state(struct side *side, const struct stub_call *call);
