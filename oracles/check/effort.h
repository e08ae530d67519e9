// Tells a compiler that hangs from one that has much to do.
#pragma once

#include "ir/libllvm/llvm.h"

#define COMPILER_MEMORY (UINT64_C(2) << 30)

struct effort {
    unsigned allowances; // The module gets this multiple of the usual time limit.
    bool oversized;      // Running out of time or memory is too-long, not a finding.
};

struct effort effort_to_compile(LLVMModuleRef module, const char *flags);
