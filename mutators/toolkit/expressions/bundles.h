// Groups of like scalar operations, which the SLP vectorizer could turn into the lanes of a vector.
#pragma once

#include "mutators/core/mutator.h"

enum { MOST_BUNDLED = 16, MOST_BUNDLES = 8 };

struct bundle {
    LLVMValueRef lanes[MOST_BUNDLED]; // Numbers of one type.
};

// Bundles of one width. Later ones draw on earlier ones, so their trees share scalars.
struct forest {
    unsigned width;
    unsigned odd_lane_percent; // The percentage of lanes that depart from the rest.
    unsigned count;
    struct bundle bundles[MOST_BUNDLES];
};

struct forest new_forest(mutation *m);

// Adds a bundle as the newest. A full forest drops an older one.
void add_bundle(mutation *m, struct forest *forest, struct bundle bundle);
struct bundle newest_bundle(const struct forest *forest);
LLVMTypeRef bundle_type(struct bundle bundle);
bool is_odd_lane(mutation *m, const struct forest *forest);

// Loads, extracted lanes or live values.
struct bundle fresh_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type);

// One of the forest's, perhaps with lanes moved, repeated or taken from another.
struct bundle earlier_bundle(mutation *m, const struct forest *forest, LLVMTypeRef type);

struct bundle convert_bundle(mutation *m, const struct forest *forest, struct bundle bundle,
                             LLVMTypeRef type);

// Adds a bundle that is computed from the newest.
void grow_forest(mutation *m, struct forest *forest);

// Makes the newest bundle and some other scalars reach the output, by storing, reducing or
// gathering them.
void consume_forest(mutation *m, const struct forest *forest);
