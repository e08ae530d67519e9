// A candidate is the smallest failing case so far with one reduction step applied. This makes one,
// and rejects it early if it is invalid or no simpler. LLVM may crash here, so call it only in a
// child process.
#pragma once

#include "harness/reduce/steps/step.h"
#include "harness/reduce/tidy.h"

// What a candidate must be like, whatever LLVM does with it.
struct candidate_rules {
    struct config config;
    enum naming naming;
    enum verifier_expectation mismatch; // EXPECT_NOTHING unless the failure is the verifier's.
    bool defined;                       // It must have a defined result.
    struct run_limits limits;           // The limits for that run.
    bool must_run;
    // The failure is one of refinement. A candidate may then lose its main, and the three rules
    // above apply only while it has one.
    bool is_violation;
};

struct measures {
    unsigned instructions, blemishes;
    unsigned foldable; // Counted only for a violation.
    uint64_t steps;
};

struct candidate {
    GBytes *text;
    struct measures size;
};

bool step_is_allowed(const struct candidate_rules *rules, const struct step *step);

// A copy of the case to collect sites in or to change.
edit *candidate_open(const struct candidate_rules *rules, GBytes *text, bool traced);

// Applies the step at `count` sites, starting at `first`. The result's text is NULL if it breaks
// one of the rules.
struct candidate candidate_make(const struct candidate_rules *rules, const struct candidate *best,
                                const struct step *step, unsigned first, unsigned count);

// The source in the form of a candidate, with only unused declarations gone.
struct candidate candidate_from_source(const struct candidate_rules *rules, GBytes *source);
