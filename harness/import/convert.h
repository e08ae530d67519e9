// Turns one module into cases. LLVM may crash on it, so this runs in a child.
#pragma once

#include "harness/import/import.h"

// Once this much CPU time has gone into a module, its remaining functions are skipped.
enum { CONVERSION_SECONDS = 120 };

// Without `drivers`, gives only what takes no interpreter: errors and compile_only cases.
import_result *convert_module(const char *name, GBytes *source, enum import_purpose purpose,
                              bool drivers);
