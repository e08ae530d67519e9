// The baseline is a second LLVM, such as the build without a patch. A finding is new only if the
// baseline gets its case right (harness/reduce/novelty.h). This process never loads it.
#pragma once

#include "ir/libllvm/library.h"

// `choice` is as for --llvm. A process chooses a baseline at most once. Pass the library's `file`
// to its child processes.
bool baseline_choose(const char *choice, GError **error);

// NULL where none was chosen. Its `version` is known once it is identified.
const struct llvm_library *baseline_library(void);

// Records the version and build that a process which loaded the baseline has reported. Fails if the
// user asked for another version.
bool baseline_identify(const char *version, const char *build, GError **error);

// Its llvm_build; empty until it is identified.
const char *baseline_build(void);

// "LLVM 22.1.8 at PATH".
char *baseline_label(void);
