// Failed assertions and llvm_unreachable, in words that outlast a rebuild of LLVM.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The one that `diagnostics` ends with, else NULL. `stack` is as from name_frames. The result is
//   Assertion `CONDITION' failed in PLACE    or    Unreachable `MESSAGE' executed in PLACE
char *failed_assertion(const char *diagnostics, const GPtrArray *stack);

// Whether the message came from failed_assertion.
bool is_assertion(const char *message);

// Such a message for a title: the assertion's words if it has any, else its condition, and PLACE.
char *assertion_summary(const char *message);
