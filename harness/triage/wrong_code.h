// Shows the IR or the machine code that is wrong, and marks the lines at fault.
#pragma once

#include "harness/triage/triage.h"

// `suspect` holds the finding's case. Only with `is_thorough` does it spend many checks.
struct marked_code mark_wrong_code(const finding *found, const struct suspect *suspect,
                                   bool is_thorough);
