// The baseline is a second LLVM, such as the build without a patch. A finding is new only if the
// baseline gets its case right (harness/reduce/novelty.h). This process never loads it.
#pragma once

#include "ir/libllvm/library.h"

// `choice` is as for --llvm. A process chooses at most once, and its children take the `file`.
bool baseline_choose(const char *choice, GError **error);

// NULL where none was chosen. Its `version` is known once it is identified.
const struct llvm_library *baseline_library(void);

// Notes what a process that loaded it has said. Fails where another version was chosen.
bool baseline_identify(const char *version, const char *build, GError **error);

// Its llvm_build; empty until it is identified.
const char *baseline_build(void);

// "LLVM 22.1.8 at PATH".
char *baseline_label(void);
