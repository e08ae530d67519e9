// Driver synthesis: turns a module into a program that tests one of its functions.
#pragma once

#include "harness/import/driver/search.h"
#include "oracles/refinement/telling.h"

// The module must have been through prepare_module. Defines what it only declares, and adds a main
// that calls `subject` on several argument sets, each within `steps`, and on searched rows, and
// prints what they did. Returns the final run, which is defined, or NULL with `refusal` filled.
execution *add_driver(LLVMValueRef subject, uint64_t steps, struct row_budget rows,
                      struct refusal *refusal);
