// Draws the integers and floats at which code most often goes wrong.
#pragma once

#include "oracles/refinement/survey.h"
#include "support/rng.h"

enum style {
    STYLE_SMALL, // What loops end on, and indices stay within.
    STYLE_EDGES, // Zero, one, and the ends of the type.
    STYLE_MIXED,
};

struct number_source {
    struct rng *rng;
    enum style style;
    const struct constants *constants;
    const cell *relative; // Another lane of the same type to stay near, or NULL.
};

// The result keeps `range` and `nofpclass`.
void draw_scalar(const struct number_source *from, const struct type *type,
                 const struct value_promises *promises, cell *lane);

// Sets an integer lane to the value, extended or cut to fit.
void put_integer(const struct type *type, int128 value, cell *lane);
int128 get_integer(const struct type *type, const cell *lane);
