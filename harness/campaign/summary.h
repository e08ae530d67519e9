// A campaign folder's state as JSON: what `diverge status --json` prints. It needs no LLVM, takes
// no lock, and may be called while the campaign runs. docs/campaigns.md describes every key.
//
//   format, llvm ("22.1.8"), families [name], running, nodes
//   elapsed_seconds, cpu_seconds, execs_per_second (the mean), recent_execs_per_second
//   execs, compared, instructions, synced, restarts, queue, blocks, total_blocks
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

#include "support/files.h"

enum summary_depth { SUMMARY_BRIEF, SUMMARY_DETAILED };

// Fails where `folder` is not a campaign of a format that this diverge reads.
json_t *campaign_summary(const char *folder, enum summary_depth depth, GError **error);
