// Names the functions of LLVM that are most likely at fault.
#pragma once

#include <glib.h>

// `suspects` are offsets (uint32_t) in the loaded LLVM, likeliest first. Appends the first few
// functions that are not yet in `culprits`, and for each its place, as in struct finding.
void name_culprits(const GArray *suspects, GPtrArray *culprits, GPtrArray *places);
