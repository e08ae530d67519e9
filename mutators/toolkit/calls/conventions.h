// The calling conventions of x86-64 Linux, and what LangRef and Clang's attribute reference allow
// with each.
#pragma once

#include "ir/calls.h"
#include "mutators/core/mutator.h"

// One that the swarm allows and that supports a function of this type.
unsigned random_convention(mutation *m, LLVMTypeRef type);

// Whether the callee preserves registers that a C function may clobber.
bool saves_extra_registers(unsigned convention);

// Whether every convention returns the type without a hidden pointer. In doubt it says no.
bool returns_in_registers(LLVMTypeRef type);

// Whether a parameter may carry the attribute: "byval", "nest", "swifterror" and so on.
bool convention_allows(unsigned convention, const char *attribute);

// Whether the function's convention supports its type, its attributes and its musttail calls.
bool follows_convention(LLVMValueRef function);

// The attributes that change how a parameter is passed. Ends in NULL.
extern const char *const PASSING_ATTRIBUTES[];
bool has_passing_attribute(LLVMValueRef function, unsigned position);

// Gives a direct or forwarding call the attributes of `function` that both sides must have.
void mirror_passing_attributes(LLVMValueRef function, LLVMValueRef call);
