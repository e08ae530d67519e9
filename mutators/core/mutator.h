// What a mutator is, and what it works with. docs/architecture.md walks through adding one.
//
// After each rewrite the engine verifies the module and interprets it again. It repairs or undoes a
// rewrite that lost the defined result, so a mutator must be valid always but defined only mostly.
#pragma once

#include "ir/case/case.h"
#include "mutators/core/preferences.h"
#include "oracles/interpreter/trace.h"
#include "oracles/result/family.h"
#include "support/rng.h"

// Where a function of the lane gets a value that nothing is known of. Its code need not be defined.
struct input_source {
    LLVMValueRef (*new_input)(void *context, LLVMTypeRef type); // NULL in a program.
    void *context;
};

typedef struct mutation {
    struct rng *rng;
    struct preferences *learned; // For choices that a campaign should learn from. May be NULL.
    LLVMContextRef context;
    LLVMModuleRef module;
    struct case_header *header;
    unsigned families;       // Those that this case may draw on.
    unsigned asked_families; // Those that the user allows.
    GBytes *donor;           // Another case to splice from, or NULL.
    bool for_this_host;      // As in struct mutate_options.
    const char *suited;      // The passes that suit a step of this case (suits.def), or NULL.

    // The place: where code goes, and the values known to be defined there, oldest first.
    // See mutators/toolkit/place.h.
    LLVMBuilderRef builder;
    GPtrArray *live;
    GArray *constants; // int64_t: those seen or drawn near the place, to draw neighbours of.
    LLVMValueRef
        last_picked; // Only compared: an operation on a value and itself mostly folds away.

    struct input_source inputs;
    struct trace_map *traced;
    const struct swarm *swarm;
} mutation;

// A file defines `const struct mutator ID_mutator`, and a row of mutators/engine/rows.def lists it.
struct mutator {
    // Whether the rewrite can work at this instruction. It must be quick and change nothing.
    // NULL means wherever code can be inserted (can_insert_before).
    bool (*applies)(mutation *m, LLVMValueRef site);

    // Starts with the place before `site`, or, where nothing can go there, with an empty place.
    // Returning false undoes whatever it did.
    bool (*rewrite)(mutation *m, LLVMValueRef site);
};

// The last column of a row. With none of these, a mutator is offered the instructions that ran.
enum mutator_trait {
    STARTS = 1 << 0,    // Adds its family's construct, executed, to a program without one.
    ANYWHERE = 1 << 1,  // Is also offered instructions that never ran.
    NO_GROWTH = 1 << 2, // Adds next to nothing, so it also runs on cases at the size limit.
    // Makes a case for the verifier oracle and sets the header's expectation and rule. Nothing is
    // checked or mutated afterwards, and the generator never uses it.
    TESTS_VERIFIER = 1 << 3,
    CONFIGURES = 1 << 4, // Changes the header alone, once the module is final. Its site is NULL.
    FINISHES = 1 << 5,   // Is best done last, so the generator often ends with it.
};

// LLVM's printer can crash on a broken gc.relocate, because it follows the operands unchecked. With
// this prefix on its name, an intrinsic is an ordinary function to the printer. The case's text
// gets the real name back.
#define DISGUISE "disguised."

// Whether this case may use a feature. Each case uses a random subset of the features, so that rare
// ones meet (swarm testing). The answer for a name is the same throughout a case, and is yes for
// about `percent` of cases. A campaign adjusts that share by what finds coverage. Any name will do,
// but a campaign can avoid only those that ir/case/features.h detects.
bool swarm_allows(const mutation *m, const char *feature, unsigned percent);

// Whether this case is meant for a CPU with AVX-512.
bool uses_avx512(const mutation *m);
