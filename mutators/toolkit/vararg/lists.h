// Builds and reads a va_list: System V's structure, or the plain pointer of win64cc, by the
// convention of the function that is being built.
#pragma once

#include "mutators/toolkit/calls/group.h"

bool uses_windows_lists(LLVMValueRef function);

// Whether the function starts, copies or reads a list, which ties it to one kind.
bool touches_lists(LLVMValueRef function);

// Whether a value of the type can be a variadic argument of the function.
bool can_be_variadic(LLVMTypeRef type, LLVMValueRef function);
void random_variadic_types(mutation *m, LLVMValueRef function, LLVMTypeRef *types, unsigned count);

LLVMValueRef start_list(mutation *m);
LLVMValueRef copy_list(mutation *m, LLVMValueRef list);
void end_list(mutation *m, LLVMValueRef list);

enum reader {
    BY_INSTRUCTION, // va_arg, for the types that it supports; others are read BY_LAYOUT.
    BY_LAYOUT,      // Loads and stores on the list, as Clang emits.
    BY_HELPER,      // A function that is handed the list.
};

enum reader random_reader(mutation *m);

// Takes the next argument. The place is before `position`, and stays there.
LLVMValueRef read_argument(mutation *m, LLVMValueRef position, LLVMValueRef list, LLVMTypeRef type,
                           enum reader reader);
