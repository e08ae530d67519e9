// LLVM's own list of the passes that are running, which it keeps for its crash reports.
#pragma once

#include "ir/libllvm/llvm.h"

// Looks up, once, what a signal handler could not. The other two may then be called in one.
void running_passes_prepare(void);

// To standard error, innermost first. LLVM's own way to print it would replace our signal handlers.
void running_passes_print(void);

// Which of these functions a pass is running on, or -1.
int running_passes_function(const LLVMValueRef *functions, unsigned count);
