// Finds what a module contains, such as loops or vectors, so that passes and options are chosen
// only where they have something to work on.
#pragma once

#include "ir/libllvm/llvm.h"

enum content {
    HAS_BRANCHES = 1 << 0,
    HAS_LOOPS = 1 << 1,
    HAS_NESTS = 1 << 2, // Two loops or more in one function.
    HAS_SWITCHES = 1 << 3,
    HAS_STORES = 1 << 4,
    HAS_ALLOCAS = 1 << 5,
    HAS_VECTORS = 1 << 6,
    HAS_LANES = 1 << 7, // A long block of scalar work.
    HAS_CALLS = 1 << 8, // Of its own functions.
    HAS_MATRICES = 1 << 9,
    HAS_GUARDS = 1 << 10,      // Or widenable conditions.
    HAS_NULL_CHECKS = 1 << 11, // That may become implicit.
    HAS_PATCHPOINTS = 1 << 12,
    HAS_GC = 1 << 13,
    LACKS_GC = 1 << 14,
};

// Returns a set of enum content. Functions that the optimizer skips count only towards guards,
// patch points and the last two members of the enum.
unsigned module_contents(LLVMModuleRef module);
