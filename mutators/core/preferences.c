#include "mutators/core/preferences.h"

#include <math.h>

// Most new blocks come in a few large finds. Counted in full, those would be mostly luck.
#define MOST_BLOCKS 400.0
#define REWARD_EXPONENT 0.7

// Each choice starts with this much reward at the ordinary rate.
#define PRIOR_REWARD 60.0

// Evidence decays with reward and not with time, because rewards grow rare as a campaign ages.
#define REWARD_PER_DECAY 2000.0
#define DECAY 0.87F

// The floor is high because blocks are only a hint: the code that lowers statepoints or variadic
// calls is small and soon covered, yet rich in bugs.
#define LOWEST_FACTOR 0.4
#define HIGHEST_FACTOR 5.0
#define FACTOR_EXPONENT 1.5

// The ordinary rate falls quickly at first, so it is taken over a share of all the cases so far.
#define RECENT_SHARE 0.3
#define MOST_RECENT_CASES 20000.0

enum { MOST_PROBES = 16 };

static uint32_t key_of(const char *name, unsigned answer) {
    struct rng mixer = {(uint64_t)g_str_hash(name) << 32 | answer};
    return (uint32_t)rng_next(&mixer) | 1U << 31;
}

// The key's slot or a free one; CHOICE_SLOTS where the table is too full for it.
static unsigned slot_of(const struct preferences *learned, uint32_t key) {
    for (unsigned i = 0; i < MOST_PROBES; i++) {
        unsigned slot = (key + i) % CHOICE_SLOTS;
        if (learned->records[slot].key == key || !learned->records[slot].key)
            return slot;
    }
    return CHOICE_SLOTS;
}

static double factor_of(const struct preferences *learned, uint32_t key) {
    unsigned slot = learned ? slot_of(learned, key) : CHOICE_SLOTS;
    bool is_known = slot < CHOICE_SLOTS && learned->records[slot].factor > 0;
    return is_known ? learned->records[slot].factor : 1;
}

static void note(struct preferences *learned, uint32_t key) {
    unsigned slot = learned ? slot_of(learned, key) : CHOICE_SLOTS;
    if (slot == CHOICE_SLOTS)
        return;
    learned->records[slot].key = key;
    learned->records[slot].pending = true;
}

double preference_for(const struct preferences *learned, const char *name) {
    return learned ? factor_of(learned, key_of(name, 0)) : 1;
}

void preferences_note(struct preferences *learned, const char *name) {
    note(learned, key_of(name, 0));
}

unsigned learned_index(struct preferences *learned, struct rng *rng, const char *name,
                       const unsigned *weights, unsigned count) {
    unsigned picked = 0;
    double total = 0;
    for (unsigned i = 0; i < count; i++) {
        double weight = weights ? weights[i] : 1;
        weight *= learned ? factor_of(learned, key_of(name, i + 1)) : 1;
        if (rng_takes(rng, weight, &total))
            picked = i;
    }
    if (learned)
        note(learned, key_of(name, picked + 1));
    return picked;
}

bool learned_chance(struct preferences *learned, struct rng *rng, const char *name,
                    unsigned percent) {
    if (percent == 0 || percent >= 100)
        return percent > 0;
    return learned_index(learned, rng, name, (const unsigned[]){100 - percent, percent}, 2);
}

void preferences_discard(struct preferences *learned) {
    for (unsigned i = 0; learned && i < CHOICE_SLOTS; i++)
        learned->records[i].pending = false;
}

static double expected_reward(struct preferences *learned, double reward, double microseconds) {
    learned->cases++;
    double kept = 1 - 1 / CLAMP(learned->cases * RECENT_SHARE, 2, MOST_RECENT_CASES);
    learned->recent_reward = learned->recent_reward * kept + reward;
    learned->recent_microseconds = learned->recent_microseconds * kept + microseconds;
    return microseconds * learned->recent_reward / learned->recent_microseconds;
}

void preferences_credit(struct preferences *learned, unsigned new_blocks, uint64_t microseconds) {
    double reward = pow(MIN(new_blocks, MOST_BLOCKS), REWARD_EXPONENT);
    double expected = expected_reward(learned, reward, (double)microseconds + 1);
    learned->reward_since_decay += reward;
    bool decays = learned->reward_since_decay >= REWARD_PER_DECAY;
    if (decays)
        learned->reward_since_decay = 0;
    for (struct choice_record *it = learned->records; it < learned->records + CHOICE_SLOTS; it++) {
        if (!it->key || !(it->pending || decays))
            continue;
        it->reward = it->reward * (decays ? DECAY : 1) + (it->pending ? (float)reward : 0);
        it->expected = it->expected * (decays ? DECAY : 1) + (it->pending ? (float)expected : 0);
        it->pending = false;
        double lead = (it->reward + PRIOR_REWARD) / (it->expected + PRIOR_REWARD);
        it->factor = (float)CLAMP(pow(lead, FACTOR_EXPONENT), LOWEST_FACTOR, HIGHEST_FACTOR);
    }
}
