// Runs a campaign on the loaded LLVM, or resumes it. docs/architecture.md describes its processes.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// What `diverge patch` adds to a campaign.
struct campaign_aim {
    // Fills in the shared state's aim and weights, before any process starts.
    bool (*start)(void *context, struct shared_state *shared, const coverage *probes,
                  GError **error);
    // Returns the line of progress to show in place of a campaign's figures.
    char *(*progress)(void *context, const struct shared_state *shared, const struct tally *counts);
    // Takes the place of the closing summary. `counts` are this run's alone.
    void (*conclude)(void *context, const struct shared_state *shared, const struct tally *counts);
    void *context;
};

struct campaign_options {
    const char *folder;
    const char *node;   // NULL locks the whole folder for this process.
    const char *run_id; // If the node's last run had this id, its time counts towards `seconds`.
    uint64_t seconds;   // 0 runs until a signal.
    unsigned jobs;
    unsigned families;              // 0 keeps the campaign's own; for a new one, all.
    GStrv seeds;                    // May be NULL.
    const char *passes;             // The only pipeline to run; may be NULL.
    const struct campaign_aim *aim; // May be NULL.
    bool feedback;
    unsigned triage_percent;
    uint64_t seed;
    // These two count only with a baseline.
    bool only_new;  // Findings that are not new are counted, and not filed.
    bool fail_fast; // The run ends once it has a new finding that is reduced.
};

// Runs the campaign, and prints its progress and a closing summary. Sets *new_buckets to the number
// of buckets that it opened, without flaky ones. With a baseline, that is instead the number of the
// campaign's findings that the baseline gets right, reduced or not. Fails if it cannot start or go
// on; what it found is saved even then.
bool campaign_run(const struct campaign_options *options, unsigned *new_buckets, GError **error);
