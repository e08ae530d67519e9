// A module keeps its references alive by one of two routes: explicit statepoints, or plain calls
// that rewrite-statepoints-for-gc lowers. It is on the first as soon as it has a statepoint.
#pragma once

#include "mutators/core/mutator.h"

// Gives the function the module's collector.
void make_managed(mutation *m, LLVMValueRef function);

// Makes the site one that the collector will see: its function is managed, and on the explicit
// route it is a statepoint. A module without a route gets one. Returns the site, or NULL.
LLVMValueRef make_safepoint(mutation *m, LLVMValueRef site);

// Makes the site a statepoint, which puts the module on the explicit route. Returns it, or NULL.
LLVMValueRef make_explicit_safepoint(mutation *m, LLVMValueRef site);

// Whether the function's landing pads must be, or may be, of token type.
bool wants_token_pads(LLVMValueRef function);

// The part of mutators/toolkit/fixup/fix_up_calls.h that concerns the collector.
bool settle_references(mutation *m);
