// Functions that run before main.
#pragma once

#include "mutators/core/mutator.h"

// Defines an internal `void ()` that only returns, and moves the place before that.
LLVMValueRef new_procedure(mutation *m, const char *name);

// Has it run at a priority that no other constructor has.
void add_to_constructors(mutation *m, LLVMValueRef procedure);
