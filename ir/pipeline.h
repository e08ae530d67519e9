#pragma once

#include <stdbool.h>

// Whether the loaded LLVM knows every pass and parameter, each at its level.
bool pipeline_parses(const char *passes);

// LLVM takes the level of a whole pipeline (module, cgscc, function or loop) from its first pass.
// This spells that level out, so that a module pass can go before or after the result.
char *pipeline_at_module_level(const char *passes);
