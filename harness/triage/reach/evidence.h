// What triage has learned about who can hit a finding.
#pragma once

#include "harness/triage/reach/rank.h"
#include "oracles/check/check.h"

// Each pointer may be NULL.
struct reach_evidence {
    enum reach rank;
    char *limit; // See reach_of.

    // Another case of the same bug, where that has a wider reach than the reproducer.
    GBytes *wider;
    check_result *wider_result;

    // A C program on which clang has shown the bug, and the arguments that it needs.
    GBytes *c_program;
    char *clang_arguments;
};
