// The order in which candidates are tried. It depends only on which of them were kept, so any
// number of workers can look ahead in it and still reach the same result.
#pragma once

#include "harness/reduce/steps/step.h"

struct cursor {
    unsigned step;
    unsigned first, count; // The run of sites.
    unsigned furthest;     // The last step ever reached.
    unsigned idle_steps;   // How many have been left since a candidate was kept.
    unsigned turn_size;    // The instructions there were when the table was last started.
};

struct cursor cursor_start(unsigned instructions);
const struct step *cursor_step(const struct cursor *cursor);

void cursor_after_success(struct cursor *cursor);
void cursor_after_failure(struct cursor *cursor);

// Fits the run to the step's number of sites. False if none of them is left.
bool cursor_fit(struct cursor *cursor, unsigned sites);

// False once every step has failed on the same case.
bool cursor_next_step(struct cursor *cursor, unsigned instructions);
