#pragma once

#include "ir/libllvm/llvm.h"

// A hash of a function and all that it refers to. The names of its values do not count. Hashes can
// be compared only within one LLVMContext.
uint64_t function_fingerprint(LLVMValueRef function);
