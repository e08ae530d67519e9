// Makes cases: from nothing, or from a parent. The same seed, options and LLVM give the same bytes.
// All of it runs in the caller's process, where a fault in LLVM's parser or verifier is fatal.
#pragma once

#include "mutators/core/options.h"
#include "oracles/result/family.h"

#include <glib.h>
#include <stdint.h>

struct mutate_options mutate_defaults(void);

unsigned mutator_count(void);
const char *mutator_name(unsigned index);

// Cases are text that starts with a `; config:` line and a `; mutations: a,b` line, which names the
// mutators of this step in the order that they ran: MUTATIONS_DIRECTIVE.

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
