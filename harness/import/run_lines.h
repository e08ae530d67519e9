// Configurations from the `; RUN:` lines of LLVM's tests. The lines are only read, never run.
#pragma once

#include "ir/config.h"

enum { RUN_CONFIG_LIMIT = 16 };

// The distinct struct config that the opt and llc commands of the text ask for. Sets
// *foreign_target, for the caller to free, where a command names another architecture.
GArray *run_line_configs(GBytes *source, char **foreign_target);
