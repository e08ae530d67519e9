// Chooses the inputs of a pair, one after another: all of them where there are few, else likely
// ones at first, and then neighbours of those that made either side do something new.
#pragma once

#include "oracles/refinement/goals.h"

struct search {
    struct pair pair;
    struct goals goals[2]; // Of the source and of the target.
    GArray *kept;          // struct input
    unsigned tried;
    uint64_t steps, step_limit; // Spent so far, and allowed to one run of the source.
    unsigned long_runs;         // In a row.

    uint64_t combinations; // Of the arguments, where they are few enough to go through; else 0.
    uint64_t enumerated;
};

bool search_init(struct search *search, LLVMValueRef source, LLVMValueRef target,
                 const char **obstacle);
void search_clear(struct search *search);

// Runs the source on the next input. Returns whether it was defined.
bool search_next(struct search *search);

// Call after each input, once the target has run on it if it is to. Returns what the input added.
enum progress search_learn(struct search *search, bool target_ran);

// Whether every input has been tried: nothing but the arguments matters, and each value of them
// has been.
bool search_is_exhausted(const struct search *search);

struct input input_copy(const struct input *input);
void input_restore(struct input *input, const struct input *saved);
