// Confines the child of a check, from before it parses the case: LLVM's options and passes can
// write files and start processes just as compiled code could.
#pragma once

#include "oracles/check/child_report.h"

#include <stdbool.h>
#include <stdint.h>

// The one socket that a confined process can use, if it has been given one.
enum { PEER_FD = REPORT_FD + 1 };

// In the parent. Builds the filter, once.
void sandbox_prepare(void);

// Leaves only standard output, standard error and REPORT_FD open, and lets the process grow by
// `memory` bytes. sandbox_widen later allows `reserve` more. From then on, an attempt to write a
// file, start a process or open a socket kills it with SIGSYS. On failure, errno says why. A later
// call only sets the two sizes anew, and cannot raise their sum.
bool sandbox_enter(uint64_t memory, uint64_t reserve);

// Call it before sandbox_enter to keep a socket as PEER_FD. A read then waits for the other end,
// whose own time must be limited.
bool sandbox_keep_peer(int socket);

// Lets the process grow by `reserve` bytes more.
void sandbox_widen(void);
