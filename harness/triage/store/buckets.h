// The findings of a campaign, sorted into buckets. `folder` is the campaign's: everything lives in
// FOLDER/findings, as plain files written by atomic rename, and any number of processes on any
// number of machines may use it at once. No call keeps state, and any of them may be killed.
#pragma once

#include "harness/triage/store/entry.h"

// Counts a finding and, if it may be something new, keeps it for buckets_triage_next. It parses the
// case and writes a small file or two. `result` is what check_source said of `source`, and
// `answer` what the baseline said, or NULL.
bool buckets_record(const char *folder, GBytes *source, const check_result *result,
                    const struct baseline_answer *answer, GError **error);

enum triage_step {
    TRIAGE_IDLE,   // Nothing is worth reducing now.
    TRIAGE_WORKED, // Call again.
    TRIAGE_FAILED, // The error says why; nothing is lost.
};

// Counts the pending findings whose cause a bucket has in that bucket. Then it reduces the most
// promising of the rest and files it. A reduction that is
// interrupted or runs out of its budget stays pending, and goes on from there another time. With
// `only_unexplained`, findings that a bucket seems to explain are not tried: so a campaign can
// drain what matters before it ends. A finding from another LLVM build is reduced only if it fails
// in the same way on the loaded one, and otherwise stays as it is.
enum triage_step buckets_triage_next(const char *folder, const struct reduce_options *options,
                                     bool only_unexplained, GError **error);

// How many pending findings buckets_triage_next has yet to deal with.
unsigned buckets_backlog(const char *folder, const struct reduce_options *options);

// Replaces the culprits of a bucket, in its report too.
bool buckets_set_culprits(const char *folder, const char *id, const GPtrArray *culprits,
                          const GPtrArray *places, GError **error);

// The paths of the cases that the `pending` buckets of buckets_list stand for: a GPtrArray for each
// signature.
GHashTable *buckets_pending_cases(const char *folder);

// The buckets as users see them, oldest first: an array of `bucket *` with their `path`. One that
// is `pending` has an id that may mean nothing to another campaign. It needs no LLVM.
GPtrArray *buckets_list(const char *folder);

// The same, as they stand against the chosen baseline. It asks that where need be, which takes a
// loaded LLVM, and saves nothing.
GPtrArray *buckets_list_on_baseline(const char *folder);

// How many of such a list are new, reduced or not.
unsigned count_new(const GPtrArray *listed);

enum reasking {
    REASK_FOR_BASELINE,    // Where the answer is not that of the chosen baseline.
    REASK_FOR_EITHER_LLVM, // Also where a change to the LLVM under test may have fixed a finding.
};

// Brings the baseline's answers up to date, until interrupted. Without a baseline it does nothing.
bool buckets_reask(const char *folder, enum reasking reasking,
                   const volatile sig_atomic_t *interrupted, GError **error);

// How many pending findings the loaded LLVM has tried and left to the build that found them.
unsigned buckets_left_to_other_builds(const char *folder);

// Adds a line for each part of the findings that is damaged or unreadable, which says how to
// recover. The other functions here pass over such parts. It needs no LLVM.
void buckets_find_damage(const char *folder, GPtrArray *lines);

// As list_folder, but an unreadable folder adds such a line.
GPtrArray *folder_entries_or_damage(const char *folder, GPtrArray *lines);

// Adds the findings of the campaign in `from`, of which those that name no build get `assumed`.
// Doing so again changes nothing. It needs no LLVM.
bool buckets_merge(const char *folder, const char *from, struct found_on assumed, GError **error);

// Updates an older diverge's entries. Those that name no build get `assumed`, and then `old_name`
// becomes the loaded LLVM's llvm_build.
bool buckets_name_builds(const char *folder, struct found_on assumed, const char *old_name,
                         GError **error);

// The feature combinations that keep feeding known buckets on the loaded LLVM: struct avoidance
// (ir/case/features.h), freed with the array. It reads one small file.
GArray *buckets_avoidances(const char *folder);
