// Moves a module to x86-64 Linux. The interpreter and LLVM both see the result, so a module that
// means something else here than on its own target is still a sound test.
#pragma once

#include "ir/libllvm/llvm.h"

bool is_native_triple(const char *triple);

// Whether a triple or an architecture is x86, of any width and for any system.
bool is_x86_target(const char *target);

// Whether the module's triple or data layout is another than diverge's.
bool needs_retargeting(LLVMModuleRef module);

// Sets the triple and the layout. For a `foreign` target it also drops processors, features,
// module assembly and sections, and resets calling conventions that x86-64 lacks.
void retarget(LLVMModuleRef module, bool foreign);

// What ties the module to the target that it came from; else NULL.
const char *portability_obstacle(LLVMModuleRef module, bool foreign);
