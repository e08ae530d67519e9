// Adjusts the weights of random choices during a campaign, toward those that have lately found new
// coverage cheaply. A choice is identified by its name. Each function accepts NULL, and then uses
// the weights as given.
#pragma once

#include "support/rng.h"

enum { CHOICE_SLOTS = 2048 };

struct choice_record {
    uint32_t key;   // 0 for a free slot.
    bool pending;   // The current case made this choice.
    float reward;   // What the cases with this choice have earned.
    float expected; // What ordinary cases would have earned in the same time.
    float factor;
};

// Plain data that starts as zeros, so that it can outlast a process in shared memory.
struct preferences {
    double recent_reward, recent_microseconds, cases;
    double reward_since_decay;
    struct choice_record records[CHOICE_SLOTS];
};

// For a caller that makes its own weighted draw. Multiply each candidate's weight by the first, and
// pass the winner to the second.
double preference_for(const struct preferences *learned, const char *name);
void preferences_note(struct preferences *learned, const char *name);

// These draw an answer and record it. A chance of 0 or 100 percent, and a weight of 0, are never
// adjusted.
bool learned_chance(struct preferences *learned, struct rng *rng, const char *name,
                    unsigned percent);
unsigned learned_index(struct preferences *learned, struct rng *rng, const char *name,
                       const unsigned *weights, unsigned count); // NULL weights are all alike.

#define LEARNED_PICK(learned, rng, name, array)                                                    \
    ((array)[learned_index(learned, rng, name, NULL, G_N_ELEMENTS(array))])

// Forgets the choices that have been recorded for a case that will not be tried.
void preferences_discard(struct preferences *learned);

// Credits the recorded choices with the new blocks that their case reached, and with the time that
// it took to make and check.
void preferences_credit(struct preferences *learned, unsigned new_blocks, uint64_t microseconds);
