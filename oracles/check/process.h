// What the parent and the child of a check share, and how such a child starts and ends.
#pragma once

#include "oracles/native/execute.h"

#include <sys/types.h>

struct channels {
    int report, diagnostics; // Files in memory.
    struct capture *capture;
};

// On failure, errno says why. Close them either way.
bool channels_open(struct channels *channels);
void channels_empty(const struct channels *channels);
void channels_close(const struct channels *channels);

struct child_end {
    int wait_status;
    uint64_t microseconds, peak_memory;
};

// As fork. The child has its channels in their places, and ends when the parent does. It also has
// `peer` as PEER_FD, unless that is -1.
pid_t fork_checker(const struct channels *channels, int peer);

bool await_checker(pid_t child, struct child_end *end);
