// New functions with random signatures, and calls to them.
#pragma once

#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"

// Defines a function that observes its arguments and returns a payload, and calls it before
// `position`. The caller observes the result. Returns the call.
LLVMValueRef add_call_of(mutation *m, LLVMValueRef position, LLVMTypeRef type, unsigned convention);

// The same with `count` parameters, and types and a convention at random.
LLVMValueRef add_random_call(mutation *m, LLVMValueRef position, unsigned count);

// Usually returns `site` itself, if is_open_site holds for it. Otherwise it adds a new call before
// it, and returns that.
LLVMValueRef open_site_at(mutation *m, LLVMValueRef site);

// Calls `callee` at the place, with the attributes that its parameters need.
LLVMValueRef build_matching_call(mutation *m, LLVMValueRef callee, LLVMValueRef *arguments,
                                 unsigned count);

// Ends the place's block in a return of `value`, which may be NULL or void.
void build_return(mutation *m, LLVMValueRef value);

// These serve as a mutator's `applies`, and test is_own_site and is_open_site.
bool at_own_site(mutation *m, LLVMValueRef site);
bool at_open_site(mutation *m, LLVMValueRef site);
