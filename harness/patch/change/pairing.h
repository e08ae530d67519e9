// Pairs each function and piece of data in the new build with its counterpart in the baseline.
#pragma once

#include "harness/patch/change/program.h"
#include "harness/patch/change/unique.h"

struct pairing {
    program *builds[SIDE_COUNT];
    // For each node, its counterpart in the other build, or NO_NODE. If a linker has folded
    // identical functions, several have the same one.
    uint32_t *partners[SIDE_COUNT];
};

// Starts with no pairs.
void pairing_init(struct pairing *pairs, program *new, program *old);
void pairing_clear(struct pairing *pairs);

// Pairs each node with the one of the same number, for builds in which nothing has moved.
void pair_in_place(struct pairing *pairs);

// Pairs nodes by their names, their code, what refers to them, and their order. Call
// program_read_all on both builds first.
void pair_moved(struct pairing *pairs);

bool are_paired(const struct pairing *pairs, uint32_t new, uint32_t old);

// A hash of a target, which is the same in both builds for paired functions and for equal strings.
// It does not tell other data apart.
uint64_t target_key(const struct pairing *pairs, enum side side, uint32_t target);
