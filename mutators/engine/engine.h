// Applies mutators to a case, one checked step at a time.
#pragma once

#include "mutators/core/swarm.h"
#include "mutators/engine/mutate.h"
#include "oracles/interpreter/interpreter.h"

// A module that verifies, and its run. It is never edited: a step works on a copy.
struct version {
    LLVMModuleRef module;
    execution *run;
    unsigned instructions;
};

// Takes over the module.
struct version version_of(LLVMModuleRef module);
void version_clear(struct version *version);

struct engine {
    const struct mutate_options *options;
    struct swarm swarm;
    struct case_header header;
    mutation m;
    struct version current;
    bool owns_current;
    GString *applied; // Mutators' names.
};

// `start` stays the caller's. It may be NULL, for a case that engine_create will make.
void engine_start(struct engine *engine, const ir_case *source, const struct version *start,
                  struct rng *rng, const struct mutate_options *options);
void engine_clear(struct engine *engine);

// Has `build` fill a copy of the empty `module`, and starts from that.
void engine_create(struct engine *engine, LLVMModuleRef module, void (*build)(mutation *m));

// Tries one mutator, chosen by weight among those of `families` that have all of `traits`. Returns
// whether the case changed.
bool engine_step(struct engine *engine, unsigned families, unsigned traits);

// The same, among all that suit the case's families.
bool engine_any_step(struct engine *engine);

// Has later pipelines favour the passes that suit what this mutator adds, if any do.
void engine_favour_passes(struct engine *engine, const char *mutator);

// Draws the whole configuration.
void engine_configure(struct engine *engine);

// The case as text; NULL if it is one that the options avoid.
GBytes *engine_finish(struct engine *engine);
