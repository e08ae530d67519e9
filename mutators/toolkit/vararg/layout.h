// Reads a variadic argument without va_arg, from the list as the ABI lays it out.
#pragma once

#include "mutators/toolkit/toolkit.h"

LLVMTypeRef system_v_list_type(const mutation *m);

// The 16-byte types that the psABI gives a class: i128, x86_fp80, fp128 and SSE vectors.
bool is_wide_argument(LLVMTypeRef type);

// The place is before `position`, and stays there.
LLVMValueRef read_system_v_layout(mutation *m, LLVMValueRef position, LLVMValueRef list,
                                  LLVMTypeRef type);

// Takes a record that was passed byval, and so lies among the stack arguments.
LLVMValueRef read_system_v_record(mutation *m, LLVMValueRef list, LLVMTypeRef type);

// A record's alignment as a stack argument.
unsigned record_alignment(const mutation *m, LLVMTypeRef type);

LLVMValueRef read_windows_layout(mutation *m, LLVMValueRef list, LLVMTypeRef type);
