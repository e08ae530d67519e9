// Starts one afl-fuzz and cleans up after it. Its folder under afl/ is only a working copy: the
// corpus and the findings are saved elsewhere, so it can be killed at any moment.
#pragma once

#include "harness/campaign/driver/service.h"
#include "harness/campaign/shared_state.h"
#include "support/rng.h"

struct afl_setup {
    char *program;
    int descriptors[3]; // The shared state, the armed code and the plug-in.
    char *scratch;      // The node's folder for files that need not last.
    char prefix[16];    // Starts the names of this node's instances.
    struct rng rng;
};

// Finds afl-fuzz and the plug-in; the caller fills in the other two descriptors.
bool afl_find(struct afl_setup *setup, GError **error);
void afl_setup_clear(struct afl_setup *setup);

// Removes the afl-fuzz folders that this node's last run left. With `alone`, those of every node.
void afl_claim_node(struct afl_setup *setup, const char *folder, const char *node, bool alone);

bool afl_start(struct afl_setup *setup, struct shared_state *shared, unsigned job,
               struct service *service, GError **error);

// Removes the System V segments of an afl-fuzz that was killed before its worker took them over.
void afl_release_memory(pid_t pid);

// Removes the job's copies of queue entries, and keeps afl-fuzz's own statistics.
void afl_tidy(const struct shared_state *shared, unsigned job);
