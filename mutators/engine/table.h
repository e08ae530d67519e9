// The rows of mutators/engine/rows.def.
#pragma once

#include "mutators/core/mutator.h"

struct mutator_row {
    const struct mutator *mutator;
    unsigned families;
    unsigned weight;
    unsigned traits;
};

const struct mutator_row *mutator_row(unsigned index);
