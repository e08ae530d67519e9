// Builds landing pads. A function that takes a call site replaces it with an invoke, and returns
// that.
#pragma once

#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"

// Makes a call (is_open_site) catch whatever it throws. The code then goes on after the call, with
// a payload in place of its result. Returns NULL if no payload has that type.
LLVMValueRef catch_at(mutation *m, LLVMValueRef site);

// Runs code as an exception passes: a cleanup, or a handler for some types, or one that rethrows.
// In a function with token pads, which cannot resume, it catches instead.
LLVMValueRef intercept_at(mutation *m, LLVMValueRef site);

// Whether the invoke's pad stops every exception.
bool catches_everything(LLVMValueRef invoke);

// Whether code at the start of the pad runs for every exception that passes. In any other pad it
// would run more often after inlining.
bool is_always_entered(LLVMBasicBlockRef pad);

// Where code can go in an invoke's pad, if it is always entered and no other invoke shares it.
LLVMValueRef own_pad_start(LLVMValueRef site);

// Observes payloads in the invoke's pad, through phis where it is shared or `as_phis`.
void observe_in_pad(mutation *m, LLVMValueRef invoke, const LLVMValueRef *values, unsigned count,
                    bool as_phis);
