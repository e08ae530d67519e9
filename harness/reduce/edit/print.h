// The program's output, and the one way in which the reducer prints a value.
#pragma once

#include "harness/reduce/edit/edit.h"

bool is_output(LLVMValueRef instruction); // A call of printf, puts or putchar.
bool is_printable(LLVMValueRef value);    // A scalar integer or floating-point value.

// Prints at the builder's position, with a cast first unless it is an i32, an i64 or a double.
void build_print(edit *work, LLVMValueRef value);

// Whether the call is as build_print makes it.
bool is_plain_print(LLVMValueRef call);
