// Compares findings with the buckets by cause. Checks run while the store is not locked.
#pragma once

#include "harness/triage/catalog.h"
#include "harness/triage/store/store.h"

// The reproducer of a reduced bucket in that campaign, under the bucket's id.
specimen *bucket_specimen(const char *folder, const bucket *filed,
                          const struct reduce_options *options);

typedef struct recogniser recogniser;

// It reads the buckets as they are now. `options` are borrowed.
recogniser *recogniser_new(const char *folder, const struct reduce_options *options);
void recogniser_free(recogniser *buckets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recogniser, recogniser_free)

// Whether a bucket has come since the sample was last tried that might recognise it.
bool is_worth_recognising(recogniser *buckets, const sample *waiting);

// Tries a pending sample. Returns whether a bucket will take it, which recogniser_save then does.
bool recognise_sample(recogniser *buckets, const sample *waiting, GBytes *source);

// The bucket that has the cause of a reduced finding, or NULL. Borrowed.
const bucket *bucket_with_cause(recogniser *buckets, finding *found);

// Diagnoses a bucket of the loaded LLVM that was filed without that. Returns whether there was one.
bool diagnose_next_bucket(recogniser *buckets);

// Files the samples that were recognised, and keeps what has been learned about buckets.
bool recogniser_save(recogniser *buckets, GError **error);
