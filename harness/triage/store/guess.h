// Guesses, without reducing a finding, which bucket it belongs to, and how far to trust the guess.
#pragma once

#include "harness/triage/store/entry.h"

// The bucket whose features best match the sample's, or NULL. One that has cures or crashes at a
// known place is left to recognition.h. Borrowed from `buckets`, which may be whole entries or the
// summaries in known.json.
bucket *guess_bucket(const GPtrArray *buckets, const sample *waiting);

// From 0 to 1: about the chance that a sample which `guessed` seems to explain is another bug. 0
// where the bucket has been checked enough for the number of findings that it has taken.
double guess_uncertainty(const bucket *guessed, const sample *waiting);

// From 0 to 1: how unlike the buckets of its signature the sample is.
double guess_novelty(const GPtrArray *buckets, const sample *waiting);

// Whether a feature is part of the configuration, such as an option, and not of the program.
bool is_setting(const char *feature);
