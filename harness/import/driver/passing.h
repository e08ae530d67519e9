// Keeps both ends of a call in agreement on how its values are passed.
#pragma once

#include "ir/call_site.h"

// Gives a function or a call the attributes of `from` that say how a value is passed.
void copy_passing_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to,
                             unsigned to_index);

// A new declaration that the site could call: its type, convention and way of passing values.
LLVMValueRef declare_callee_for(LLVMValueRef site, const char *name);

// Whether the call and its callee, which have one type, say the same of how each argument is
// passed.
bool passes_alike(LLVMValueRef site, LLVMValueRef callee);
