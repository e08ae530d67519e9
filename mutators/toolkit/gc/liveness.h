// The calls that a value is live across.
#pragma once

#include "ir/libllvm/llvm.h"

struct crossing {
    LLVMValueRef site;
    bool unwinding; // It is live on an invoke's edge to its pad, not after the return.
};

// Each struct crossing once. `value` is an argument or an instruction.
GArray *sites_crossed_by(LLVMValueRef value);

// The arguments and instructions that are references or vectors of them, in order.
GPtrArray *references_in(LLVMValueRef function);
