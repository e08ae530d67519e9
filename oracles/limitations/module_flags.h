// Finds the module flags that may change the ABI, or that only another system's code generator
// accepts.
#pragma once

#include "ir/libllvm/llvm.h"

const char *module_flag_limitation(LLVMModuleRef module);
