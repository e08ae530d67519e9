// Tells the functions and calls that a mutator may change from those of the runtime and the
// library.
#pragma once

#include "ir/call_site.h"
#include "mutators/toolkit/toolkit.h"

// A definition other than main and the checksum functions.
bool is_own_function(LLVMValueRef function);

// A call site that calls such a function, or a pointer.
bool is_own_site(LLVMValueRef value);

// An own site that code can go before and after: it returns, and it is not musttail.
bool is_open_site(LLVMValueRef value);

// The first instruction after the entry block's fixed-size allocas.
LLVMValueRef function_start(LLVMValueRef function);
