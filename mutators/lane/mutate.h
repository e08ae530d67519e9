// Makes mutants of a small function, in memory and in its own module. The same function, seed and
// LLVM give the same mutants.
#pragma once

#include "mutators/lane/outline.h"

typedef struct lane_mutator lane_mutator;

// Works in `module`. `donor`, a function of the same context to splice from, may be NULL.
lane_mutator *lane_mutator_new(LLVMModuleRef module, LLVMValueRef donor, uint64_t seed);
void lane_mutator_free(lane_mutator *mutator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lane_mutator, lane_mutator_free)

// Sets the parent. `optimized` is what the passes made of it, or NULL. Mutations favour the
// instructions that the passes changed.
void lane_mutator_aim(lane_mutator *mutator, LLVMValueRef parent, LLVMValueRef optimized);

// Allows `extra_depth` more mutations in each mutant, for a parent whose nearest mutants have all
// been tried.
void lane_mutator_deepen(lane_mutator *mutator, unsigned extra_depth);

// A new external function, a few mutations from the parent. It nearly always verifies. NULL for a
// parent that cannot be copied, and for a coroutine.
LLVMValueRef lane_mutant(lane_mutator *mutator, const char *name);

// The same without mutations.
LLVMValueRef lane_copy(lane_mutator *mutator, const char *name);

unsigned lane_mutator_count(void);
const char *lane_mutator_name(unsigned index);

// Like lane_mutant, but it applies only the mutator at `index`, at one place. Returns NULL if that
// mutator did not apply there.
LLVMValueRef lane_mutant_by(lane_mutator *mutator, unsigned index, const char *name);

// The parent with something taken out, in one of so many ways; NULL where that way does not apply.
// Higher numbers edit later instructions, and more boldly.
unsigned lane_simpler_count(const lane_mutator *mutator);
LLVMValueRef lane_simpler(lane_mutator *mutator, unsigned way, const char *name);

// A new external function that returns the computation of a random value of `function`, which may
// be of any size. NULL where the draw hit on none.
LLVMValueRef lane_expression(lane_mutator *mutator, LLVMValueRef function, const char *name);

// For code that builds a function itself, with a new swarm.
struct lane_edit *lane_fresh_edit(lane_mutator *mutator);

// One pass or a few that suit the module, as in a `; config:` line.
char *lane_passes(lane_mutator *mutator);
