// Dead code removal, which runs after mutation.
#pragma once

#include "ir/libllvm/llvm.h"

// Whether the instruction only computes: no memory, no control flow, no call but to a pure
// intrinsic.
bool is_pure(LLVMValueRef instruction);

// Deletes the computations, functions and globals that nothing uses: they only cost compile time.
void tidy_module(LLVMModuleRef module);
