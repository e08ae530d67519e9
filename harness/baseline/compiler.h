// Has the baseline compile modules for the fast lane, which needs thousands of answers a second.
// A server keeps the baseline loaded, and forks a sandboxed child for each connection.
#pragma once

#include "ir/case/config.h"
#include "ir/libllvm/llvm.h"

// Starts the server for baseline_library(), and returns the socket to it; -1 on failure. It ends
// when that is closed.
int baseline_compiler_start(GError **error);

// A new connection, for sandbox_keep_peer; -1 where the server is gone.
int baseline_compiler_connect(int server);

// The functions below talk to the baseline over PEER_FD. Call this one first, and only once, since
// LLVM's options cannot be unset. Options and passes that the baseline lacks are left out.
void baseline_configure(const struct config *config);

// What the baseline's passes make of the module, in the module's context, and the assembly that it
// then emits. NULL where it cannot read the module or fails on it. Each adds the baseline's CPU
// time to *microseconds.
LLVMModuleRef baseline_optimized(LLVMModuleRef module, const char *pipeline,
                                 uint64_t *microseconds);
GBytes *baseline_assembly(LLVMModuleRef module, const char *pipeline, uint64_t *microseconds);

// A hash of one function in such assembly, or 0 if the function is not there.
uint64_t hash_of_code(GBytes *assembly, const char *function);

// The server: `diverge internal baseline LIBRARY`.
int baseline_compiler_main(int argc, char **argv);
