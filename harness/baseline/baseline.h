// The baseline is a second LLVM, such as the build without a patch. A finding is new only if the
// baseline gets its case right. This process never loads it.
#pragma once

#include "ir/libllvm/library.h"

// `choice` is as for --llvm. A process chooses at most once; its children take the library's `file`.
bool baseline_choose(const char *choice, GError **error);

// NULL where none was chosen.
const struct llvm_library *baseline_library(void);
