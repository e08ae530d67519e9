// The files of the findings store, for the code behind buckets.h.
//
//   findings/ID/bucket.json      a bucket, beside its reproducer
//   findings/pending/NAME.json   findings that no bucket explains, beside the smallest as NAME.ll
//   findings/doubts/NAME.json    likewise, samples of those that a bucket seems to explain
//   findings/known.json          what workers need of the buckets; made from them
//   findings/origin              names this store in counts
//
// Each of the first three is an "entry". Writers hold the lock; readers need none. A step that
// moves a finding writes it to its new place before it deletes the old.
#pragma once

#include "harness/triage/store/entry.h"

// The two queues of samples, by the names of their folders.
#define PENDING "pending"
#define GUESSED "doubts"

typedef struct store {
    char *root; // CAMPAIGN/findings
    int lock;
    char origin[BUCKET_ID_SIZE]; // Known once locked.
} store;

store *store_open(const char *campaign);
store *store_open_locked(const char *campaign, GError **error);
void store_close(store *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(store, store_close)

char *store_path(const store *findings, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Arrays of entries, oldest first, without those that are damaged. A `queue` is PENDING or GUESSED.
GPtrArray *store_buckets(const store *findings);
GPtrArray *store_samples(const store *findings, const char *queue);

// These give NULL where there is none, and also set the error where there is a damaged one.
bucket *store_bucket(const store *findings, const char *id, GError **error);
sample *store_sample(const store *findings, const char *queue, const char *name, GError **error);

// NULL where it cannot be read.
GBytes *store_sample_case(const store *findings, const char *queue, const sample *waiting);

bool case_is_readable(const char *path, GError **error);

// The names of a queue's entries.
GStrv store_names(const store *findings, const char *queue);

bool store_save_bucket(const store *findings, const bucket *filed, GError **error);
// `source` may be NULL, which keeps the entry's case.
bool store_save_sample(const store *findings, const char *queue, const sample *waiting,
                       GBytes *source, GError **error);
void store_delete_sample(const store *findings, const char *queue, const char *name);

// The buckets in known.json.
GPtrArray *store_known(const store *findings);
bool store_refresh_known(const store *findings, const GPtrArray *buckets, GError **error);

// Deletes what killed writers left half done.
void store_remove_leftovers(const store *findings);
