// The fast lane for the middle end. It mutates small functions in memory, runs the passes on many
// at once, and checks refinement on those that changed. It records no findings itself: it returns
// what fails as an ordinary case, for check_source.
#pragma once

#include "harness/lane/batch.h"
#include "harness/lane/pool.h"

typedef struct lane lane;

// Call it before coverage starts. `options` must outlast the lane.
lane *lane_new(const struct lane_options *options, GError **error);
void lane_free(lane *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lane, lane_free)

// Queues the IR files at or below `path`. They are read a few at a time, between bursts.
void lane_add_seeds(lane *self, const char *path, enum lineage lineage);

// Takes parents from a program, as parents_from_program does.
void lane_add_program(lane *self, GBytes *source, unsigned families);

// Adds a parent that an earlier lane_result reported, as when a campaign resumes.
void lane_add_parent(lane *self, GBytes *source);

// Whether it has parents, or files to take them from.
bool lane_has_work(const lane *self, enum lineage lineage);
bool lane_is_idle(const lane *self); // It has none of any lineage.

struct suspect_case {
    GBytes *source;
    bool is_new;    // Nothing has failed quite like it before.
    bool needs_run; // It has not failed. The baseline emits other code for it, so it should be run.
};

struct new_parent {
    GBytes *source;
    GArray *blocks; // uint32_t: those that it was the first to reach.
};

typedef struct lane_result {
    struct lane_counts counts;
    GArray *suspects; // struct suspect_case.
    GArray *parents;  // struct new_parent. The lane has them already.
    GArray *blocks;   // uint32_t: all that were reached for the first time.
} lane_result;

// Works for about so much CPU time.
lane_result *lane_run(lane *self, unsigned microseconds);
void lane_result_free(lane_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lane_result, lane_result_free)

void lane_counts_add(struct lane_counts *sum, const struct lane_counts *counts);

// For struct lane_aim: the blocks (uint32_t) whose weight says that they differ.
GArray *differing_blocks(const uint8_t *weights, uint32_t block_count);
