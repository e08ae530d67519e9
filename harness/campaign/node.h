// A node is one `diverge fuzz` that works in a campaign folder; on a cluster there are several.
// These are its counts and history, as saved in nodes/NAME/. A campaign's figures are their sums.
#pragma once

#include "harness/campaign/tally.h"

#define DEFAULT_NODE "local"

struct history_point {
    double seconds; // On the campaign's clock.
    uint64_t execs, blocks, buckets;
};

// Each node's state.json, by name. One that cannot be read is left out.
json_t *nodes_read(const char *folder);

// The campaign's clock: how long any of these nodes has been running.
double nodes_clock(const json_t *nodes);

bool node_write_state(const char *folder, const char *node, const json_t *state, GError **error);

// An array of struct history_point, oldest first.
GArray *history_read(const char *folder, const char *node);
bool history_write(const char *folder, const char *node, const GArray *history, GError **error);
json_t *history_to_json(const GArray *history);

// Drops points, evenly in time, once there are more than a few hundred. The ends stay.
void history_thin(GArray *history);
