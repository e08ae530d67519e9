// Makes defined values of any type at the place. Any pointer in such a value is null, so that
// nothing here leaks an address or uses a stale GC reference.
#pragma once

#include "mutators/toolkit/constants.h"

// Picks a live value whose type passes the test, and favours recent ones. Returns NULL if there is
// none. Unlike the others, it can return a pointer, but never a GC reference, a token or a
// swifterror slot.
LLVMValueRef pick_live(mutation *m, bool (*wanted)(LLVMTypeRef type));
LLVMValueRef pick_live_of(mutation *m, LLVMTypeRef type);

// A value that the optimizer cannot know and that equals `constant`: a load from a new global.
LLVMValueRef opaque_constant(mutation *m, LLVMValueRef constant);

// Never a constant: a live value, converted if need be, or else an opaque one.
LLVMValueRef variable_value(mutation *m, LLVMTypeRef type);

// Mostly a variable_value, sometimes a random_constant.
LLVMValueRef any_value(mutation *m, LLVMTypeRef type);

// An i1 that is not a constant, mostly a new comparison that goes both ways over the run.
LLVMValueRef any_condition(mutation *m);

// A comparison of a number with a constant close to its values, or with another of its type.
LLVMValueRef compare_with_any(mutation *m, LLVMValueRef value);

// Turns a number into a number of any other type. The result is defined if the value is.
LLVMValueRef convert_number(mutation *m, LLVMValueRef value, LLVMTypeRef type);

// Calls an intrinsic that is overloaded on the type of its first argument alone.
LLVMValueRef call_overloaded(mutation *m, const char *name, LLVMValueRef *arguments,
                             unsigned count);

// A shufflevector. A negative index gives a poison lane, and `second` may be NULL.
LLVMValueRef build_shuffle(mutation *m, LLVMValueRef first, LLVMValueRef second, const int *mask,
                           unsigned lanes);
