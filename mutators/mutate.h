// Makes cases: from nothing, or from a parent. The same seed, options and LLVM give the same bytes.
// All of it runs in the caller's process, where a fault in LLVM's parser or verifier is fatal.
#pragma once

#include "mutators/preferences.h"
#include "oracles/result/family.h"

#include <glib.h>
#include <stdint.h>

// Cases that have all of these features (mutators/features.h) are made less often: only the share
// `keep`, from 0 to 1, of those that would have been. One feature alone scales that feature.
struct avoidance {
    const char *const *features; // Ends in NULL.
    double keep;
};

// Start from mutate_defaults().
struct mutate_options {
    unsigned families;           // arith and phi also serve as filler where they are not named.
    unsigned max_instructions;   // A case that has this many grows no further.
    bool verifier_cases;         // Let some mutants break a rule and say `; expect-verifier:`.
    bool for_this_host;          // Favour CPUs that this machine has: cases then depend on it.
    const double *scales;        // A factor on each mutator's weight, by index; NULL for all 1.
    struct preferences *learned; // Bends the random choices, and is told of them. May be NULL.
    const struct avoidance *avoidances;
    unsigned avoidance_count;
    struct mutator_tally *tallies; // If given, one for each mutator, to add to.
};

// What became of the times that a mutator found a place to work.
struct mutator_tally {
    uint64_t kept;
    uint64_t repaired;  // Among the kept.
    uint64_t declined;  // It gave up.
    uint64_t undefined; // Undone: no defined result, too long a run, or a known limitation.
    uint64_t invalid;   // Undone: it did not verify, which is a fault in the mutator.
};

struct mutate_options mutate_defaults(void);

unsigned mutator_count(void);
const char *mutator_name(unsigned index);

// Cases are text that starts with a `; config:` line and a `; mutations: a,b` line, which names the
// mutators of this step in the order that they ran: read it with source_directive.
#define MUTATIONS_DIRECTIVE "mutations"

// A new program with a defined result. It executes the construct of one of the families, or more.
GBytes *generate_case(uint64_t seed, const struct mutate_options *options);

// A parsed case, to make many mutants of.
typedef struct mutation_parent mutation_parent;

// Fails where the source does not parse or verify.
mutation_parent *mutation_parent_new(GBytes *source, GError **error);
void mutation_parent_free(mutation_parent *parent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mutation_parent, mutation_parent_free)

// One mutant, which has a defined result if its parent has. `donor`, another case that parses, may
// be NULL; it is read only if the mutant is a splice. NULL where every attempt was undone or
// avoided.
GBytes *mutate_case(mutation_parent *parent, GBytes *donor, uint64_t seed,
                    const struct mutate_options *options);

// A case that was just made, under a new configuration. This costs far less than a mutant. NULL for
// a verifier case, and where the result is one that the options avoid.
GBytes *reconfigure_case(GBytes *source, uint64_t seed, const struct mutate_options *options);
