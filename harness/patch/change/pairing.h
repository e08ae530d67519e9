// Tells which function or piece of data of the baseline each one of the new build was.
#pragma once

#include "harness/patch/change/program.h"
#include "harness/patch/change/unique.h"

struct pairing {
    program *builds[SIDE_COUNT];
    // For each node, one of the other build, or NO_NODE. Where a linker has folded identical
    // functions, several have the same partner.
    uint32_t *partners[SIDE_COUNT];
};

// Starts with no pairs.
void pairing_init(struct pairing *pairs, program *new, program *old);
void pairing_clear(struct pairing *pairs);

// Each node with the one of the same number.
void pair_in_place(struct pairing *pairs);

// By name, by code, by what refers to them, and by their order. Both builds must be read whole.
void pair_moved(struct pairing *pairs);

bool are_paired(const struct pairing *pairs, uint32_t new, uint32_t old);

// A hash of a target, which is the same in both builds for paired functions and for equal strings.
// It does not tell other data apart.
uint64_t target_key(const struct pairing *pairs, enum side side, uint32_t target);
