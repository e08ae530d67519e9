// Adds rows that the input search finds to a finished case's table of inputs. More rows add no code
// to compile. They are added last, because each step of mutation interprets the whole program.
#pragma once

#include "ir/libllvm/llvm.h"
#include "oracles/interpreter/interpreter.h"

// A copy of the module with more rows that keep it defined; NULL if there are none. `run` is the
// module's own.
LLVMModuleRef with_searched_rows(LLVMModuleRef module, const execution *run);

void remove_searched_rows(LLVMModuleRef module);
