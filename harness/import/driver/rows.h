// Calls the function under test in a loop, on each row of a table of searched inputs.
#pragma once

#include "harness/import/driver/driver_context.h"
#include "oracles/refinement/telling.h"

// Adds the loop to a finished driver, to run before the instruction `position` of main, if there
// are rows and the program stays defined. `before` is a run of it without them. What it leaves
// unused is for the caller to delete.
void add_rows(driver_context *ctx, LLVMValueRef position, struct row_budget budget,
              const execution *before);
