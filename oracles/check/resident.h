// A child that checks one case after another. After each it puts its memory back as it was, so
// every case meets the LLVM that a new fork would, without the cost of the fork, its page faults
// and its exit. A keeper between it and this process forks the next one whenever it dies.
#pragma once

#include "oracles/check/process.h"
#include "oracles/check/stages.h"

// The children see this process as it is now. Where that cannot be arranged, nothing starts.
void resident_start(void);
void resident_stop(void);

// Returns the channels, which hold what the job left until resident_finish. NULL if the job is not
// done, and so needs a child of its own. Forks of this process may call it too, one at a time.
const struct channels *resident_run(const struct job *job, struct child_end *end);
void resident_finish(void);
