// diverge's own lowering to explicit statepoints. It adds only what is missing, so it can run after
// every mutation.
#pragma once

#include "mutators/toolkit/gc/collectors.h"

// Wraps each call that may collect while a reference is live, and relocates each reference across
// each statepoint. False where one is live into a pad without a token, or across a call that no
// statepoint can wrap.
bool relocate_references(mutation *m, LLVMValueRef function, const collectors *collecting);
