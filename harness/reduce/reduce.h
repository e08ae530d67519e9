// Shrinks a failing case while it keeps its failure (failure.h) and, if it has one, a defined
// result. The configuration never changes. LLVM runs only in children, so the caller is safe.
#pragma once

#include "harness/reduce/failure.h"

#include <signal.h>

struct reduce_progress {
    const char *step; // What is being tried, for people.
    unsigned original_instructions, instructions;
    unsigned candidates; // Tried so far.
    GBytes *best;        // Borrowed.
    bool improved;       // `best` changed since the last call.
};

// A further condition on a candidate that kept the failure. It is called in a child, so what it
// writes to memory is lost.
typedef bool reduce_predicate(GBytes *candidate, const check_result *result, void *context);

// Start from reduce_defaults().
struct reduce_options {
    struct check_options check;    // With no `config`, the case's own is used.
    const struct failure *failure; // The one to keep. NULL means whichever the source has.
    unsigned jobs;                 // The result does not depend on it.
    double cpu_seconds;            // Of this process and its children; 0 is no limit.
    double wall_seconds;           // 0 is no limit.
    const volatile sig_atomic_t *interrupted; // May be NULL.

    // If another installed LLVM gets the source right, it must get the result right too. This
    // applies to wrong code and crashes, and starts `diverge check` as a new process.
    bool compare_versions;
    // The baseline gets the source right, and must get the result right too.
    bool stays_new;

    // These are for triage with a baseline. Findings that the baseline has too are reduced only
    // with `reduces_old`. With `only_new` they are dropped. New findings are then filed sooner:
    // other versions are not tried, and nor are the stock tools on a counterexample.
    bool reduces_old, only_new;

    // Each of these may be NULL.
    reduce_predicate *accepts; // Asked about every candidate that would be kept.
    // A slow condition, such as a run of the stock tools. At first only the result is tested. If
    // that fails, earlier results are tested, and from then on every candidate. It is ignored if
    // the source fails it.
    reduce_predicate *confirms;
    void (*on_progress)(const struct reduce_progress *progress, void *context);
    void *context;
};

enum reduce_ending {
    REDUCE_FINISHED, // No step applies any more.
    REDUCE_OUT_OF_TIME,
    REDUCE_INTERRUPTED,
    REDUCE_NOT_FAILING, // The source is no finding, or not the one asked for.
};

typedef struct reduction {
    enum reduce_ending ending;
    // The smallest case found: text with its `; config:` line and tidy names. It is the source
    // itself where nothing else kept the failure.
    GBytes *best;
    check_result *result; // Of `best`.
    bool repeatable;      // `best` failed every repeated run.
    unsigned original_instructions, instructions;
    unsigned candidates, compiled; // How many were made, and how many of those reached LLVM.
} reduction;

// check_defaults(), one job and no limit on time.
struct reduce_options reduce_defaults(void);

// After this long, the search takes a compilation of that size for a hang.
unsigned quick_compile_ms(unsigned instructions);

// Never returns NULL. A violation of refinement loses its main, if it still shows without one.
reduction *reduce(const char *name, GBytes *source, const struct reduce_options *options);

void reduction_free(reduction *done);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reduction, reduction_free)
