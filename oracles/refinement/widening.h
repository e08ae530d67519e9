// A guard may fail, and a widenable condition be false, without cause. So a source with either has
// many runs on one input, and a target is wrong only if its run is none of them.
#pragma once

#include "oracles/interpreter/interpreter.h"

enum run_match { RUN_MATCHES, RUN_DIFFERS, RUN_UNKNOWN };

#define UNSETTLED_WIDENING                                                                         \
    "the passes may have widened a guard, and not every run in which the source's guards fail "    \
    "could be compared"

// Runs the source with these failures and compares. Sets how many widenable points the run passed.
typedef enum run_match failures_test(const struct guard_failures *failures, uint64_t *points,
                                     void *context);

// Tries the runs that differ from one with `points` widenable points, until one matches. The
// likeliest is where the point `hint` fails. RUN_DIFFERS only if all were tried and differ.
enum run_match search_guard_failures(uint64_t points, uint64_t hint, uint64_t most_runs,
                                     failures_test *test, void *context);
