// Removes from a module what diverge cannot run, because it needs a linker, a loader or another
// language's runtime.
#pragma once

#include "ir/libllvm/llvm.h"

// Drops prefix and prologue data. That replaces functions, so call it before holding on to any.
void drop_extra_data(LLVMModuleRef module);

// Drops debug information, sections, comdats, aliases, thread-local storage, instrumentation and
// attributes that loosen arithmetic; frees known names; and uses the runtime's personality and
// collector. Leaves target-cpu and target-features for the caller to move into a configuration.
void prepare_module(LLVMModuleRef module);

bool has_unknown_collector(LLVMModuleRef module);

// Puts "statepoint-example" in the place of each collector that LLVM lacks, and says so in `notes`.
void replace_unknown_collectors(LLVMModuleRef module, GPtrArray *notes);
