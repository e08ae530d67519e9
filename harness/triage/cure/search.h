// Finds the cures of a failing case.
#pragma once

#include "harness/triage/cure/cure.h"

#include <signal.h>

struct cure_search {
    GArray *cures;    // struct branch, likeliest to be the faulty decision first.
    GArray *specific; // struct branch: those that are most specific to the failure, cures or not.
};

// Both lists are empty where the case does not fail again, or is slow to check.
struct cure_search search_cures(const struct failing_case *failing,
                                const volatile sig_atomic_t *interrupted);
void cure_search_clear(struct cure_search *found);
