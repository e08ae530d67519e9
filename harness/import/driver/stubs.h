// Definitions for what a module only declares.
#pragma once

#include "harness/import/driver/driver_context.h"

// Gives each external global contents, and fills shop->inputs and shop->outputs.
void define_globals(workshop *shop);

// Gives each declared function a body, and fills shop->stubs. The bodies are `weak`, so that the
// optimizer knows no more of them than it did of the declarations. Each call takes the next four
// bits of shop->plan, which choose its result and whether it throws or collects. A stub that may
// not touch memory takes those bits from its arguments.
void add_stubs(workshop *shop);

// A value for shop->plan. Under a calm one, no stub throws.
uint64_t stub_plan(uint64_t random, bool calm);
