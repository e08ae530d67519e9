// The lane's parents, and whose turn it is.
#pragma once

#include "support/rng.h"

enum lineage {
    LINEAGE_OWN,  // From diverge's seeds and programs.
    LINEAGE_USER, // From the user's seeds.
    // In a lane that is aimed, from either.
    LINEAGE_REACHING,  // It runs the changed code.
    LINEAGE_DIFFERING, // The baseline compiles it differently.
    LINEAGE_COUNT,
};

struct parent {
    GBytes *source;
    enum lineage lineage;
    uint64_t root;    // Stands for the function that it descends from.
    uint64_t machine; // Parents with the same can share a process: their options and CPU are alike.
    double cost;      // The time that it has had, in microseconds, and more for what it has cost.
    unsigned extra_depth; // Grows as its mutants repeat.
    bool is_retired;
};

// A root that is in no pool; NULL where its header is wrong.
struct parent *parent_new(GBytes *source, enum lineage lineage);
void parent_free(void *parent);

typedef struct pool pool;

pool *pool_new(void);
void pool_free(pool *parents);

// Adds a root, or with `ancestor` a descendant, unless it has that text already. A full pool drops
// another, and so no parent that was drawn may be in use.
void pool_add(pool *parents, GBytes *source, enum lineage lineage, const uint64_t *ancestor,
              struct rng *rng);

unsigned pool_size(const pool *parents, enum lineage lineage);

// Mostly one of a late lineage, a root as often as a descendant, and one that has had little time.
// NULL where there is none, or the draw hit only on retired ones.
struct parent *pool_draw(const pool *parents, struct rng *rng);
