// Ranks the branches that a failing case takes by how specific they are to its failure.
#pragma once

#include "harness/triage/cure/cure.h"

struct ranked_branch {
    struct branch branch;
    unsigned order;                       // When the failing case first took it.
    bool relays_result;                   // It only passes on what a callee has decided.
    unsigned failing, passing, unrelated; // How many other cases take it.
    double score;
};

// struct ranked_branch, likeliest first.
GArray *rank_branches(const struct failing_case *failing);
