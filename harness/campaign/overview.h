// Prints a campaign's state as text, for `diverge status` and at the end of a run.
#pragma once

#include "harness/campaign/prominence.h"
#include "harness/campaign/summary.h"

#include <stdint.h>

enum listing {
    LIST_FOLDED, // One line for each bucket that leads, and a count for each other group.
    LIST_LINES,  // One line for each bucket.
    LIST_FULLY,
};

// Prints a campaign_summary on standard output.
void print_overview(const char *folder, const campaign_state *state, enum listing listing);

// "1h02m", "3m20s", "45s".
char *format_duration(double seconds);

// "1,234,567".
char *format_count(uint64_t count);

// What the fast lane has done, with its share of the CPU time, from 0 to 1.
char *format_lane(uint64_t mutants, uint64_t compared, double share);

// "3 buckets", or with a baseline "1 new, 0 undecided, 2 that the baseline has too".
char *format_buckets(const GPtrArray *buckets, bool has_baseline);
