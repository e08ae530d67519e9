// Guards in the three forms that front ends and passes give them.
#pragma once

#include "mutators/toolkit/toolkit.h"

enum guard_form {
    GUARD_CALL,
    GUARD_WIDENABLE_BRANCH,
    GUARD_PLAIN_BRANCH, // It deoptimizes only with cause.
};

// The passes that lower guards skip an `optnone` function, so it could not be compiled.
bool can_have_guards(LLVMValueRef function);

enum guard_form random_guard_form(mutation *m);

// Calls llvm.experimental.guard at the place. Its state is a number that tells it from others, and
// then these values.
LLVMValueRef build_guard(mutation *m, LLVMValueRef condition, LLVMValueRef *state, unsigned count);

// Gives every guard of a finished function this form, or now and then another. The place is lost.
void shape_guards(mutation *m, LLVMValueRef function, enum guard_form form);

// A value at the place of a type that a stack map can describe.
LLVMValueRef recordable_value(mutation *m);
