// One view of calls, invokes and the calls that statepoints wrap.
#pragma once

#include "ir/libllvm/llvm.h"

struct call_site {
    LLVMValueRef instruction;
    LLVMValueRef callee; // Any value.
    LLVMTypeRef type;
    unsigned callee_operand;
    unsigned first_argument, argument_count; // Among the instruction's operands.
    bool is_statepoint;
};

// False where the value is no call.
bool call_site_read(LLVMValueRef value, struct call_site *site);

// The struct call_site of each direct call of the function.
GArray *call_sites_of(LLVMValueRef function);

// Gives a function or a call the attributes of `from` that say how a value is passed.
void copy_passing_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to,
                             unsigned to_index);

// A new declaration that the site could call: its type, convention and way of passing values.
LLVMValueRef declare_callee_for(const struct call_site *site, const char *name);
