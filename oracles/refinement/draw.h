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
    // Give all inputs of a type one value, to pass a chain of tests for equality.
    bool repeats_values;
};

void draw_input(struct drawing *drawing, struct input *input);

// Draws values for the lanes that were added to the space after this input was drawn.
void complete_input(struct drawing *drawing, struct input *input);

void mutate_input(struct drawing *drawing, struct input *input);

// The function compared `left` with `right`. This changes one integer or pointer of the input so
// that, if `left` depends on it, the two come nearer.
void steer_input(struct drawing *drawing, struct input *input, uint64_t left, uint64_t right);

// Gives a lane its plainest value. Returns false if it had that.
bool simplify_lane(const struct space *space, const struct lane *lane, struct input *input);

bool may_be_poison(const struct lane *lane);
