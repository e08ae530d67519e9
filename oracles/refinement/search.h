// Chooses the inputs for a pair of functions, one after another. If there are few, it goes through
// them all. Otherwise it starts with likely ones, and then varies those that made either side do
// something new.
#pragma once

#include "oracles/refinement/goals.h"

struct search {
    struct pair pair;
    struct goals goals[2]; // Of the source and of the target.
    GArray *kept;          // struct input
    unsigned tried;
    uint64_t steps, step_limit; // The steps used so far, and the limit for one run of the source.
    unsigned long_runs;         // In a row.

    // How many combinations the arguments have, if few enough to try all; else 0.
    uint64_t combinations;
    uint64_t enumerated;
};

bool search_init(struct search *search, LLVMValueRef source, LLVMValueRef target,
                 const char **obstacle);
void search_clear(struct search *search);

// Runs the source on the next input. Returns whether it was defined.
bool search_next(struct search *search);

// Call it after each input, and after the target's run if there is one. Returns what progress the
// input made.
enum progress search_learn(struct search *search, bool target_ran);

// Whether every input has been tried: nothing but the arguments matters, and each value of them
// has been.
bool search_is_exhausted(const struct search *search);

struct input input_copy(const struct input *input);
void input_restore(struct input *input, const struct input *saved);
