// Replacements for functions of LLVM's C API that mishandle some valid modules.
#pragma once

#include "ir/libllvm/llvm.h"

// The keys of the module flags, in order and with any repeats. The module need not be valid.
GStrv module_flag_names(LLVMModuleRef module);

// A copy in the same context. Its named struct types may be copies too.
LLVMModuleRef module_clone(LLVMModuleRef module);

// Turns the buffer into a GBytes, which then owns it.
GBytes *buffer_bytes(LLVMMemoryBufferRef buffer);
