// Reaches the llvm::PassBuilder that LLVMRunPasses makes, for which the C API has no hook.
#pragma once

#include "ir/libllvm/llvm.h"

typedef void pass_builder_callback(void *builder);

// Call it once, before the others. False if this LLVM's builder cannot be reached.
bool pass_builder_find(void);

// Calls `callback` with a builder that then runs nothing.
void pass_builder_try(pass_builder_callback *callback);

// LLVMRunPasses, which calls `callback` where opt calls its plugins: after the target's callbacks,
// and before any analysis is registered.
LLVMErrorRef run_passes_with_callback(LLVMModuleRef module, const char *passes,
                                      LLVMTargetMachineRef machine,
                                      LLVMPassBuilderOptionsRef options,
                                      pass_builder_callback *callback);
