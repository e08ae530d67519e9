// The list of bucket ids that a nightly job expects: one a line, and `#` starts a comment.
#pragma once

#include "harness/triage/store/entry.h"

// Adds the ids to a set that owns them. A line may have a bullet before its id and a title after
// it. One without an id gets a warning.
bool known_read(const char *path, GHashTable *ids, GError **error);

enum standing {
    STANDING_NEW, // It fails a job. With a baseline, that is any that the baseline gets right.
    STANDING_KNOWN,
    STANDING_FLAKY,     // It did not fail every time, so it fails no job.
    STANDING_UNREDUCED, // It fails a job too, since nothing says that it is known.
    STANDING_UNDECIDED,
    STANDING_FIXED,
    STANDING_OLD,
    STANDING_COUNT,
};

// `known` may be NULL, for an empty list.
enum standing bucket_standing(const bucket *listed, GHashTable *known);
bool standing_fails_job(enum standing standing);
const char *standing_name(enum standing standing, bool has_baseline);
unsigned count_standing(const GPtrArray *buckets, GHashTable *known, enum standing standing);
