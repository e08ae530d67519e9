// Handles va_list arguments, which cannot be made from constants: only llvm.va_start can fill one.
#pragma once

#include "harness/import/driver/driver_context.h"

// Where `list` is a local variable too small for x86-64's va_list, replaces it with a larger one.
void make_room_for_list(LLVMValueRef list);

// Where the subject reads a va_list parameter, a variadic function that calls it takes its place.
void pass_a_real_list(driver_context *ctx);
