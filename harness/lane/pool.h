// Holds the lane's parents, and chooses which to mutate next. A parent that came from a seed or a
// program is a root, and its kept mutants are its descendants.
#pragma once

#include "support/rng.h"

enum lineage {
    LINEAGE_SHAPE, // No function, but a shape to generate.
    LINEAGE_OWN,   // From diverge's seeds, programs and shapes.
    LINEAGE_USER,  // From the user's seeds.
    // A lane that is aimed at a change also has these two, whatever their origin.
    LINEAGE_REACHING,  // It runs the changed code.
    LINEAGE_DIFFERING, // The baseline compiles it differently.
    LINEAGE_COUNT,
};

struct parent {
    GBytes *source;
    enum lineage lineage;
    uint64_t root; // Identifies the root that it descends from.
    // A hash of its options and CPU. Parents with the same hash can share a process.
    uint64_t machine;
    double cost; // The microseconds spent on it, plus penalties for crashes and fruitless batches.
    unsigned extra_depth;   // Extra mutations for each mutant. It grows when its mutants repeat.
    const uint8_t *batches; // How many have reached the rarest block that it was kept for, or NULL.
    bool is_retired;
    int shape; // Or -1.
};

// Makes a root that is not in a pool yet. Returns NULL if the case's header is wrong.
struct parent *parent_new(GBytes *source, enum lineage lineage);
void parent_free(void *parent);

typedef struct pool pool;

pool *pool_new(void);
void pool_free(pool *parents);

// Adds a root, or with `ancestor` a descendant, unless the pool has that text already. A full pool
// frees another parent, so do not hold one across this call. Returns the new one, or NULL.
struct parent *pool_add(pool *parents, GBytes *source, enum lineage lineage,
                        const uint64_t *ancestor, struct rng *rng);

void pool_add_shape(pool *parents, unsigned shape);

unsigned pool_size(const pool *parents, enum lineage lineage);

// Picks a parent at random. It favours the later lineages, and parents with a low cost. Roots get a
// fixed share of the draws, however many descendants there are. Returns NULL if the pool is empty
// or the draw found only retired parents.
struct parent *pool_draw(const pool *parents, struct rng *rng);
