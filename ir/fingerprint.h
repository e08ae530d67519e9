#pragma once

#include "ir/libllvm/llvm.h"

// A hash of what a function does, with all that it refers to, whatever its values are called. Only
// those from one context can be compared.
uint64_t function_fingerprint(LLVMValueRef function);
