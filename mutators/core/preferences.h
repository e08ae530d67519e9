// Adjusts the weights of random choices during a campaign, toward those that have lately found new
// coverage cheaply. A choice is identified by its name. Each function accepts NULL, and then uses
// the weights as given.
#pragma once

#include "support/rng.h"

enum { CHOICE_SLOTS = 2048 };

struct choice_record {
    uint32_t key;   // 0 for a free slot.
    bool pending;   // The case in hand made this choice.
    float reward;   // What its cases earned,
    float expected; // and what ordinary ones would have in their time.
    float factor;
};

// Plain data that starts as zeros, so that it can outlast a process in shared memory.
struct preferences {
    double recent_reward, recent_microseconds, cases;
    double reward_since_decay;
    struct choice_record records[CHOICE_SLOTS];
};

// For a caller with a lottery of its own: scale each candidate, then note the winner.
double preference_for(const struct preferences *learned, const char *name);
void preferences_note(struct preferences *learned, const char *name);

// These note their own answers. 0 and 100 percent, and a weight of 0, stay as they are.
bool learned_chance(struct preferences *learned, struct rng *rng, const char *name,
                    unsigned percent);
unsigned learned_index(struct preferences *learned, struct rng *rng, const char *name,
                       const unsigned *weights, unsigned count); // NULL weights are all alike.

#define LEARNED_PICK(learned, rng, name, array)                                                    \
    ((array)[learned_index(learned, rng, name, NULL, G_N_ELEMENTS(array))])

// Starts a new case: the choices so far led to none that was tried.
void preferences_discard(struct preferences *learned);

// Tells the choices since then what their case found, and what it cost to make and to check.
void preferences_credit(struct preferences *learned, unsigned new_blocks, uint64_t microseconds);
