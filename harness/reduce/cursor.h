// The reducer's position in its sequence of candidates. The sequence depends only on which
// candidates were kept, so any number of workers can try ahead and still reach the same result.
#pragma once

#include "harness/reduce/steps/step.h"

struct cursor {
    unsigned step;
    unsigned first, count; // The range of sites at which the step is applied.
    unsigned furthest;     // The last step ever reached.
    unsigned idle_steps;   // The steps that have ended since a candidate was last kept.
    unsigned turn_size;    // The case's instructions when the list of steps was last started.
};

struct cursor cursor_start(unsigned instructions);
const struct step *cursor_step(const struct cursor *cursor);

void cursor_after_success(struct cursor *cursor);
void cursor_after_failure(struct cursor *cursor);

// Trims the range to the step's number of sites. Returns false if no site is left.
bool cursor_fit(struct cursor *cursor, unsigned sites);

// Moves to the next step. Returns false once every step has failed on the same case.
bool cursor_next_step(struct cursor *cursor, unsigned instructions);
