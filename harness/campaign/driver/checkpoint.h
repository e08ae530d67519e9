// Saves a node's counts, history and coverage in the campaign folder, and restores them on
// resuming.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

struct checkpoint {
    struct shared_state *shared;
    const char *node;
    char build[17];
    json_t *state;
    GArray *history;
    double starting_clock;
    double spent; // The seconds that earlier runs with the same run id have used.
    uint64_t saved_coverage;
};

// Fills the shared state with what the folder holds for this node and LLVM, and disarms the blocks
// that the corpus already reaches. `run_id` may be NULL.
bool checkpoint_open(struct checkpoint *checkpoint, struct shared_state *shared, coverage *probes,
                     const char *node, const char *run_id, GError **error);
void checkpoint_clear(struct checkpoint *checkpoint);

// `seconds` is the time since this run began. Counts are small, and saved more often than the rest.
bool checkpoint_save_counts(struct checkpoint *checkpoint, double seconds, double speed,
                            GError **error);
void checkpoint_add_point(struct checkpoint *checkpoint, double seconds, size_t buckets);
bool checkpoint_save_coverage(struct checkpoint *checkpoint, GError **error);
