// A finished case runs its kernel on further rows, which the input search finds. They cost no more
// code to compile. Mutation goes on without them, since each step interprets the whole program.
#pragma once

#include "ir/libllvm/llvm.h"
#include "oracles/interpreter/interpreter.h"

// A copy of the module with more rows that keep it defined; NULL if there are none. `run` is the
// module's own.
LLVMModuleRef with_searched_rows(LLVMModuleRef module, const execution *run);

void remove_searched_rows(LLVMModuleRef module);
