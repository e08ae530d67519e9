// Names that a module defines for itself, though LLVM takes them to be the library's.
#pragma once

#include "ir/libllvm/llvm.h"

const char *library_name_limitation(LLVMModuleRef module);
