// Moves findings between the shelves and the buckets. The store must be locked.
#pragma once

#include "harness/triage/store.h"

// A bucket's entry for a reduced finding. `versions` is a version_table, or NULL.
json_t *bucket_for(const finding *found, const json_t *versions);

// A bucket's entry for a sample that did not fail again.
json_t *bucket_for_unreproduced(const json_t *sample);

// The bucket among `buckets` that is the same bug as `bucket`, or NULL. Borrowed.
json_t *same_bucket(const json_t *buckets, const json_t *bucket);

// Whether the reproducer of `bucket` should replace that of `existing`, which may be NULL.
bool is_better_reproducer(const json_t *bucket, const json_t *existing);

// Gives `existing` the description of the reproducer in `bucket`.
void take_reproducer(json_t *existing, const json_t *bucket);

// Puts a sample's findings into `bucket`, or into the existing bucket of the same bug, and deletes
// the sample. `files` are the reproducer's, and may be NULL if they are no better than those there.
bool file_sample(const store *findings, const json_t *sample, const json_t *bucket,
                 GHashTable *files, GError **error);

// Restores the store's order after any change, or a kill: pending findings that a bucket now
// explains become doubts, each kind of pending finding is listed, and known.json is current.
bool settle_store(const store *findings, GError **error);
