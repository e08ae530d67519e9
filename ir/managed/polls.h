// Safepoint polls (LLVM's Statepoints document, "PlaceSafepoints").
#pragma once

#include "ir/libllvm/llvm.h"

#define POLL_FUNCTION "gc.safepoint_poll"
#define PLACE_SAFEPOINTS "place-safepoints"

// The function whose body that pass inserts; NULL unless the module defines it as `void ()`.
LLVMValueRef module_poll(LLVMModuleRef module);

// Calls it at the start and the end of every block of every `gc` function, which is more often than
// the pass may.
void poll_everywhere(LLVMModuleRef module);
