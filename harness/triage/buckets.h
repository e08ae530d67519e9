// The findings of a campaign, sorted into buckets. `folder` is the campaign's: everything lives in
// FOLDER/findings, as plain files written by atomic rename, and any number of processes on any
// number of machines may use it at once. No call keeps state, and any of them may be killed.
#pragma once

#include "harness/triage/triage.h"
#include "support/files.h"

// Counts a finding and, if it may be something new, keeps it for buckets_triage_next. It parses the
// case and writes a small file or two. `result` is what check_source said of `source`.
bool buckets_record(const char *folder, GBytes *source, const check_result *result, GError **error);

enum triage_step {
    TRIAGE_IDLE,   // Nothing is worth reducing now.
    TRIAGE_WORKED, // Call again.
    TRIAGE_FAILED, // The error says why; nothing is lost.
};

// Reduces the most promising pending finding and files it in a bucket. A reduction that is
// interrupted or runs out of its budget stays pending, and goes on from there another time. With
// `only_new`, findings that a bucket seems to explain are not tried: so a campaign can drain what
// matters before it ends.
enum triage_step buckets_triage_next(const char *folder, const struct reduce_options *options,
                                     bool only_new, GError **error);

// An array with an object for each bucket, oldest first. It needs no LLVM. Paths are relative to
// `folder`.
//   id, aliases      every id that was ever listed stays an id or an alias
//   verdict, title, count, first_seen (seconds since 1970), flaky
//   path             the smallest case
//   reduced          if false, this stands for all the findings of one kind that await reduction,
//                    and its id may mean nothing to another campaign
//   config           the text of a `; config:` line
//   features, families   arrays of names
//   llvm             the major versions on which it was found
//   reason           one line
// Once reduced, also:
//   folder           holds repro.ll, repro.sh, test.ll, report.md and original.ll
//   stage, pass      "middle end", "back end"...; the pass may be null
//   instructions
//   stock            whether repro.sh shows the bug; null where the tools could not tell
//   expected, actual {"output", "ending"}, such as "exit status 0"; null but for wrong code
//   versions         [{"llvm": "22.1.8", "major": 22, "verdict", "reason"}], oldest first
json_t *buckets_list(const char *folder);

// Adds the findings of the campaign in `from`. Doing so again changes nothing. It needs no LLVM.
bool buckets_merge(const char *folder, const char *from, GError **error);

// The feature combinations that keep feeding known buckets on the loaded LLVM: struct avoidance
// (mutators/mutate.h), freed with the array. It reads one small file.
GArray *buckets_avoidances(const char *folder);
