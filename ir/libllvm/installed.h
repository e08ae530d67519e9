// Finds libLLVM files by their names.
#pragma once

#include "ir/libllvm/library.h"

// One struct llvm_library for each major version in a folder, oldest first.
GArray *libraries_in(const char *folder);

// The same for the whole system, unsupported versions too.
const GArray *every_library(void);

const struct llvm_library *library_with_major(const GArray *libraries, unsigned major);
