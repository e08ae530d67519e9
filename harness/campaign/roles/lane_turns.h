// Gives the fast lane (harness/lane/lane.h) its share of a worker's time, between programs.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/shared_state.h"

typedef struct lane_turns lane_turns;

// Call it before coverage starts. The result is never freed.
lane_turns *lane_turns_new(struct shared_state *shared, GError **error);

// What a program has just cost and found.
struct program_turn {
    GBytes *source;
    bool was_kept;
    unsigned new_blocks;
    uint64_t microseconds;
};

// Call it after each program. It runs the lane if the programs have used up their share of the
// time.
void lane_take_turn(lane_turns *turns, coverage *probes, const struct program_turn *program);

// Runs only the lane, until it has no parent left.
void lane_run_alone(lane_turns *turns, coverage *probes);

// What the fast lane, or the programs, have found lately, and how long that took.
struct recent_yield {
    double reward, microseconds;
};

// The fast lane's share of the time, between a floor and a ceiling.
double lane_share(struct recent_yield fast, struct recent_yield programs, bool is_seeded);
