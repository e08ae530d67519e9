#pragma once

#include "harness/code/elf_file.h"

// The files (elf_file) that --llvm CHOICE would load as LLVM: one, or one for each component.
GPtrArray *baseline_files(const char *choice, GError **error);
