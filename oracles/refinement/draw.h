// Draws inputs, and changes them a little.
#pragma once

#include "oracles/refinement/numbers.h"
#include "oracles/refinement/space.h"

// How the pointers of one input relate.
enum pointer_style { POINTERS_APART, POINTERS_MIXED, POINTERS_TOGETHER, POINTERS_AS_NUMBERS };

struct drawing {
    struct rng rng;
    const struct space *space;
    const struct constants *constants;
    enum style style;
    enum pointer_style pointers;
    bool stubs_are_calm;
    bool repeats_values; // Which gets through a chain of tests for equality.
};

void draw_input(struct drawing *drawing, struct input *input);

// Draws the lanes that the space has gained since the input was drawn.
void complete_input(struct drawing *drawing, struct input *input);

void mutate_input(struct drawing *drawing, struct input *input);

// Changes one integer or pointer so that `left`, if it follows that lane, comes nearer to `right`.
void steer_input(struct drawing *drawing, struct input *input, uint64_t left, uint64_t right);

// Gives a lane its plainest value. Returns false if it had that.
bool simplify_lane(const struct space *space, const struct lane *lane, struct input *input);

bool may_be_poison(const struct lane *lane);
