// What the caller of mutators/engine/mutate.h can ask for.
#pragma once

#include "ir/case/features.h"
#include "mutators/core/preferences.h"

// Start from mutate_defaults().
struct mutate_options {
    unsigned families;         // arith and phi also serve as filler where they are not named.
    unsigned max_instructions; // A case that has this many grows no further.
    bool verifier_cases;       // Let some mutants break a rule and say `; expect-verifier:`.
    // Favour CPUs that this machine can run. The cases then depend on the machine.
    bool for_this_host;
    const double *scales;        // A factor on each mutator's weight, by index; NULL for all 1.
    struct preferences *learned; // Weights the random choices, and records them. May be NULL.
    const struct avoidance *avoidances;
    unsigned avoidance_count;
    struct mutator_tally *tallies; // If given, one for each mutator, to add to.
};

// Counts the outcomes of one mutator's attempts.
struct mutator_tally {
    uint64_t kept;
    uint64_t repaired;  // How many of the kept ones needed a repair.
    uint64_t declined;  // It gave up.
    uint64_t undefined; // Undone: no defined result, too long a run, or a known limitation.
    uint64_t invalid;   // Undone: it did not verify, which is a fault in the mutator.
};
