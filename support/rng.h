// A small seeded generator (SplitMix64): one seed gives the same stream on every machine.
// C leaves the order of a call's arguments open, so draw at most once in one argument list.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct rng {
    uint64_t state; // Any value is a valid seed.
};

static inline uint64_t rng_next(struct rng *rng) {
    uint64_t mixed = rng->state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

// In [0, bound), or 0 where bound is 0.
static inline unsigned rng_below(struct rng *rng, unsigned bound) {
    return (unsigned)(((rng_next(rng) >> 32) * bound) >> 32);
}

// In [low, high].
static inline unsigned rng_between(struct rng *rng, unsigned low, unsigned high) {
    return low + rng_below(rng, high - low + 1);
}

// In [0, 1).
static inline double rng_fraction(struct rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

static inline bool rng_percent(struct rng *rng, unsigned percent) {
    return rng_below(rng, 100) < percent;
}

// Makes a weighted draw in one pass. Set `*total` to 0, call this for each candidate, and keep the
// last one for which it returns true.
static inline bool rng_takes(struct rng *rng, double weight, double *total) {
    *total += weight;
    return weight > 0 && rng_fraction(rng) * *total < weight;
}

#define RNG_PICK(rng, array) ((array)[rng_below(rng, G_N_ELEMENTS(array))])
