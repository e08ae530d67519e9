// Loads an LLVM, and checks with the small modules of probes.def that its C API behaves as diverge
// expects.
#pragma once

#include "ir/libllvm/library.h"

// Opens an LLVM as llvm_open does, and refuses one that diverge would misread.
bool llvm_load(const char *choice, GError **error);
