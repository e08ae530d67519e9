// Runs a campaign on the loaded LLVM, or resumes it. docs/campaigns.md describes its processes.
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
    // One line, in place of a campaign's figures.
    char *(*progress)(void *context, const struct shared_state *shared, const struct tally *counts);
    // Takes the place of the closing summary. `counts` are this run's alone.
    void (*conclude)(void *context, const struct shared_state *shared, const struct tally *counts);
    void *context;
};

struct campaign_options {
    const char *folder;
    const char *node;   // NULL takes the whole folder.
    const char *run_id; // If it is that of the node's last run, the two share `seconds`.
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

// Prints its progress and a closing summary. Sets *new_buckets to how many it opened, flaky ones
// aside; with a baseline (harness/baseline/baseline.h), to how many of the campaign's are new,
// reduced or not. Fails, with all that it found saved, where it cannot start or go on.
bool campaign_run(const struct campaign_options *options, unsigned *new_buckets, GError **error);
