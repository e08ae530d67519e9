// A campaign folder's state. Its JSON is what `diverge status --json` prints. It needs no LLVM,
// takes no lock, and may be called while the campaign runs. docs/campaigns.md describes every key.
//
//   format, llvm ("22.1.8"), families [name], running, nodes
//   private_build, only where that LLVM is not an installed one
//   baseline {llvm, path, build}, only with one; new_findings, undecided_findings, old_findings
//   elapsed_seconds, cpu_seconds, execs_per_second (the mean), recent_execs_per_second
//   execs, compared, instructions, synced, restarts, queue, blocks, total_blocks
//   lane_mutants, lane_changed, lane_compared, lane_inputs, lane_failures, lane_cases,
//   lane_parents, lane_microseconds
//   verdicts {verdict: count}
//   cpu_by_stage {parse, verify, interpret, optimize, codegen, run, harness, mutate, seeds, afl,
//                 triage: seconds}
//   llvm_share   (optimize + codegen) / (cpu_seconds - triage)
//   findings [{id, aliases, verdict, count, path, title, ...}]
//
// With SUMMARY_DETAILED also:
//   history [{seconds, execs, blocks, buckets}], oldest first, at most 512
//   components [{name, reached, total}]
//   mutators [{name, tried, new_coverage, findings}]
#pragma once

#include "harness/triage/store/entry.h"

enum summary_depth { SUMMARY_BRIEF, SUMMARY_DETAILED };

typedef struct campaign_state {
    json_t *json;
    GPtrArray *buckets; // From buckets_list; with a baseline, the new ones first.
    char *llvm;         // An llvm_label; empty before the first run.
    char *baseline;     // As baseline_label; NULL without one.
} campaign_state;

void campaign_state_free(campaign_state *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(campaign_state, campaign_state_free)

// Fails where `folder` is not a campaign of a format that this diverge reads.
campaign_state *campaign_summary(const char *folder, enum summary_depth depth, GError **error);

// The same against the chosen baseline, in place of the campaign's own. See
// buckets_list_on_baseline.
campaign_state *campaign_summary_on_baseline(const char *folder, enum summary_depth depth,
                                             GError **error);
