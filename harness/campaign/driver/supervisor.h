// Starts the processes of one node, and restarts those that die: an afl-fuzz for each job, the seed
// loader and the triagers.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/driver/afl.h"

struct supervisor {
    struct shared_state *shared;
    coverage *probes;
    struct afl_setup afl;
    GStrv seeds;
    struct process *processes;
    unsigned process_count;
    GQueue notes;
};

// Call it once the fields above `processes` are set.
void supervisor_init(struct supervisor *supervisor);

// Starts each process that should be running and is not. Fails once the campaign cannot go on.
bool supervisor_poll(struct supervisor *supervisor, GError **error);

// The next note for the user, or NULL.
char *supervisor_take_note(struct supervisor *supervisor);

// Kills them and waits until all their descendants are gone. supervisor_poll would start them
// again.
void supervisor_stop(struct supervisor *supervisor);

// Removes their working files.
void supervisor_clear(struct supervisor *supervisor);
