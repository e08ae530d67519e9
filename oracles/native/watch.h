// Records how the child of a check dies while LLVM or the interpreter runs: see struct crash.
#pragma once

#include "ir/llvm.h"

// The journal's reason after an abort outside the reader, verifier, passes and code generator.
#define ABORTED_IN_OWN_CALL "aborted in a call of diverge's own"

// In the parent. Looks up, once, what a signal handler could not.
void watch_prepare(void);

// Handles crashes, fatal errors and the timer. Leaves a SIGTRAP handler, as of coverage, alone.
void watch_start(void);

// For such a handler, on a trap that is not its own. Returns only where nothing is being watched.
void watch_stray_trap(void);

// Makes an error diagnostic end the child. Otherwise some versions exit and some carry on.
void watch_diagnostics(LLVMContextRef context);

// Raises SIGPROF each time that this much more CPU time has gone by.
void watch_set_timer(uint64_t microseconds);

// Gives every signal that watch_start handles its default action.
void watch_stop(void);

uint64_t cpu_microseconds(void);
