// An input on which a target does not refine its source, in words.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define VIOLATIONS(X)                                                                              \
    X(UNDEFINED, "undefined", "the target has undefined behaviour where the source has none")      \
    X(POISON, "poison", "the target is more poisonous than the source")                            \
    X(RESULT, "result", "the target returns another value")                                        \
    X(MEMORY, "memory", "the target leaves other contents in memory")                              \
    X(CALLS, "calls", "the target makes other calls")                                              \
    X(ENDING, "ending", "the target ends in another way")                                          \
    X(OUTPUT, "output", "the optimized program behaves in another way")

enum violation {
#define X(id, name, sentence) VIOLATION_##id,
    VIOLATIONS(X)
#undef X
};

const char *violation_name(enum violation violation);
const char *violation_sentence(enum violation violation);

typedef struct counterexample {
    enum violation violation;
    char *function;
    GStrv arguments; // "i8 %x = 127"
    GStrv context;   // What the memory that it is given holds, and what the stubs do. A line each.
    char *source, *target; // What each side does where they part: "returns i8 poison".
    char *origin; // The target's instruction at which poison or undefined behaviour began, or NULL.
} counterexample;

void counterexample_free(counterexample *example);

// Lines for people, each after `indent`.
char *counterexample_text(const counterexample *example, const char *indent);

// For passing one between processes.
GBytes *counterexample_pack(const counterexample *example);
counterexample *counterexample_unpack(GBytes *packed);

// How much a search for counterexamples has covered.
struct refinement_counts {
    unsigned functions;
    unsigned refined;   // The functions that were compared and showed no violation.
    unsigned exhausted; // Those of them that were tried on every possible input.
    uint64_t inputs;
};
