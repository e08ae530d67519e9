// LLVM, the interpreter and the runtime all know some symbols by name. A stub called sqrt would be
// folded as the real one, and a definition called memcpy would catch the code generator's own
// calls.
#pragma once

#include "ir/libllvm/llvm.h"

// Leaves such names only to declarations that the runtime provides. Every other declared function
// becomes NAME.stub, and a definition with a known name, main included, NAME.own.
void free_known_names(LLVMModuleRef module);
