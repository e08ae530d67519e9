// Confines the child of a check, from before it parses the case: LLVM's options and passes can
// write files and start processes just as compiled code could.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// In the parent. Builds the filter, once.
void sandbox_prepare(void);

// Leaves only standard output, standard error and REPORT_FD open, and lets the process grow by
// `memory` bytes. From then on, an attempt to write a file, start a process or open a socket kills
// it with SIGSYS. On failure, errno says why.
bool sandbox_enter(uint64_t memory, uint64_t reserve);

// Lets the process grow by `reserve` bytes more.
void sandbox_widen(void);
