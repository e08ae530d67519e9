// Moves samples into buckets, and between the store's two queues. The store must be locked.
#pragma once

#include "harness/triage/store/index.h"
#include "harness/triage/store/store.h"

// A bucket for a reduced finding, with an empty table of versions.
bucket *bucket_for(const finding *found);

// A bucket for a sample that did not fail again.
bucket *bucket_for_unreproduced(const sample *waiting);

// Whether the reproducer of `candidate` should replace that of `existing`, which may be NULL.
bool is_better_reproducer(const bucket *candidate, const bucket *existing);

// Puts a sample's findings into `made`, or into the existing bucket of the same bug, and deletes
// the sample. `files` are the reproducer's, and may be NULL if they are no better than those there.
bool file_sample(const store *findings, const sample *waiting, const bucket *made,
                 GHashTable *files, GError **error);

// Counts a pending sample's findings in the bucket that has its cause. Its case is kept only if it
// may give a better reproducer.
bool file_recognised(const store *findings, sample *waiting, bucket *home,
                     const bucket_index *index, GError **error);

// Whether it is still worth reducing a case that is known to belong to the bucket.
bool may_improve_on(const bucket *home, const sample *waiting);

// Restores the store's order after any change, or a kill: pending findings that a bucket now
// explains move to GUESSED, each kind of pending finding is listed, and known.json is current.
bool settle_store(const store *findings, GError **error);
