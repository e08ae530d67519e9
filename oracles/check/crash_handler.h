// Records how the child of a check dies while LLVM or the interpreter runs: see struct crash.
#pragma once

#include "ir/libllvm/llvm.h"

// The report's reason after an abort outside the reader, verifier, passes and code generator.
#define ABORTED_IN_OWN_CALL "aborted in a call of diverge's own"

// In the parent. Looks up, once, what a signal handler could not.
void crash_handler_prepare(void);

// Handles crashes, fatal errors and the timer. Leaves a SIGTRAP handler, as of coverage, alone.
void crash_handler_start(void);

// For such a handler, on a trap that is not its own. Returns only where nothing is being watched.
void crash_handler_stray_trap(void);

// Makes an error diagnostic end the child. Otherwise some versions exit and some carry on.
void crash_handler_diagnostics(LLVMContextRef context);

// Gives every signal that crash_handler_start handles its default action.
void crash_handler_stop(void);

uint64_t cpu_microseconds(void);
