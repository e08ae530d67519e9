// Finds buckets by id and by cause, in a time that does not grow with their number.
#pragma once

#include "harness/triage/store/entry.h"

typedef struct bucket_index bucket_index;

// It borrows the buckets. Where two answer to one id, the first has it.
bucket_index *bucket_index_new(const GPtrArray *buckets);
void bucket_index_free(bucket_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bucket_index, bucket_index_free)

// For a new bucket, and again for one that has gained aliases.
void bucket_index_add(bucket_index *index, bucket *filed);

bucket *indexed_bucket(const bucket_index *index, const char *id); // By id or alias; may be NULL.

// The bucket that takes the findings of `made`, or NULL. A bucket's novelty changes with the
// baseline and its id does not, so where it returns NULL, it may change the id to one that is free.
bucket *home_for(const bucket_index *index, bucket *made);

// For one that has been tried on the buckets' cures and fits none. Its best cure may yet be that of
// a bucket, if that lies in code which many transformations use, and it then gets another id.
void set_apart(const bucket_index *index, bucket *made);

const char *bucket_cause(const bucket *filed);
