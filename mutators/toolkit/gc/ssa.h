// Restores SSA form once a value has several definitions, as LLVM's SSAUpdater does.
#pragma once

#include "ir/libllvm/llvm.h"

// `versions` are instructions that define `value` anew. Makes each use of `value` a use of
// whichever ran last, with phis where that depends on the path.
void use_latest_version(LLVMValueRef value, const GPtrArray *versions);
