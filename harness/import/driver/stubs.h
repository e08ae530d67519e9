// Definitions for what a module only declares.
#pragma once

#include "harness/import/driver/driver_context.h"

// Gives each external global contents, and fills ctx->inputs and ctx->outputs.
void define_globals(driver_context *ctx);

// Gives each declared function a body, and fills ctx->stubs. The bodies are `weak`, so that the
// optimizer knows no more of them than it did of the declarations. Each call takes the next four
// bits of ctx->plan, which choose its result and whether it throws or collects. A stub that may
// not touch memory takes those bits from its arguments.
void add_stubs(driver_context *ctx);

// A value for ctx->plan. It seeds what the stubs return.
uint64_t stub_plan(uint64_t random, bool never_throws);

// Whether the safepoint poll calls it. Such a stub only collects.
bool serves_poll(LLVMValueRef stub);
