// Makes calls safepoints. A module has either explicit statepoints, or plain calls in `gc`
// functions that rewrite-statepoints-for-gc will lower. One statepoint makes it the first kind.
#pragma once

#include "mutators/core/mutator.h"

// Makes the site one that the collector will see: its function gets a `gc`, and in a
// module with explicit statepoints it becomes one. Returns the site, or NULL.
LLVMValueRef make_safepoint(mutation *m, LLVMValueRef site);

// Makes the site a statepoint, and so the module one with explicit statepoints. Returns it, or
// NULL.
LLVMValueRef make_explicit_safepoint(mutation *m, LLVMValueRef site);

// Whether the function's landing pads must be, or may be, of token type.
bool wants_token_pads(LLVMValueRef function);

// The part of mutators/toolkit/fixup/fix_up_calls.h that concerns the collector.
bool fix_up_references(mutation *m);
