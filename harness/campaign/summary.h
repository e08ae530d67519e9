// A campaign folder's state. Its JSON is what `diverge status --json` prints. It needs no LLVM,
// takes no lock, and may be called while the campaign runs. docs/formats.md describes the keys.
#pragma once

#include "harness/triage/store/entry.h"

enum summary_depth { SUMMARY_BRIEF, SUMMARY_DETAILED };

typedef struct campaign_state {
    json_t *json;
    GPtrArray *buckets; // From buckets_list; with a baseline, the new ones first.
    char *llvm;         // An llvm_label; empty before the first run.
    char *baseline;     // As baseline_label; NULL without one.
    unsigned left_out;  // By campaign_keep_reach.
} campaign_state;

void campaign_state_free(campaign_state *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(campaign_state, campaign_state_free)

// Fails where `folder` is not a campaign of a format that this diverge reads.
campaign_state *campaign_summary(const char *folder, enum summary_depth depth, GError **error);

// The same against the chosen baseline, in place of the campaign's own. See
// buckets_list_on_baseline.
campaign_state *campaign_summary_on_baseline(const char *folder, enum summary_depth depth,
                                             GError **error);

// Drops the buckets whose reach is narrower. With `keeps_unsure`, those whose reduction has not
// finished stay: their reach may yet turn out wider.
void campaign_keep_reach(campaign_state *state, enum reach narrowest, bool keeps_unsure);

// "--reach leaves out 12 buckets.", or "".
char *left_out_text(const campaign_state *state);
