// Names the operations of printed IR, which is all that is kept of a pass's output.
#pragma once

#include <glib.h>

// "add" or "llvm.fabs" for a line that holds an instruction; else NULL.
char *printed_operation(const char *line);

// Those of a module that compute something or touch memory, sorted, with repeats. A comparison for
// equality is "icmp eq".
GStrv printed_operations(GBytes *text);
