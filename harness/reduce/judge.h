// Tests whether a candidate still fails in the same way: with a quick check during the search, and
// with slower ones for the final result.
#pragma once

#include "harness/reduce/candidate.h"
#include "harness/reduce/reduce.h"

// What the quick test cannot see.
enum doubt {
    DOUBT_REPEAT = 1 << 0,   // It does not fail every time, with the full limits and any garbage.
    DOUBT_CALLER = 1 << 1,   // The caller's `confirms` refuses it.
    DOUBT_LEVEL = 1 << 2,    // It is not right at the opposite code generation level.
    DOUBT_BASELINE = 1 << 3, // The baseline does not get it right.
    DOUBT_VERSION = 1 << 4,  // Shifted by i: it is not right on the ith of libraries_to_compare.
    EVERY_DOUBT = 0xffff,
};

struct judge {
    const char *name;
    const struct reduce_options *options;
    struct check_options check; // The full limits.
    struct failure failure;
    struct candidate_rules rules;
    unsigned source_compile_ms;
    uint8_t garbage;    // For the quick test,
    unsigned inputs;    // and so is this.
    unsigned forbidden; // Doubts that every candidate is tested for; usually none.
};

// For children only, as it calls the caller's predicates.
bool judge_accepts(const struct judge *judge, const struct candidate *candidate);

// Which of the doubts `asked` the case raises. Inconclusive comparisons raise a doubt only if
// `strict`: a result is held to them only where the source was known to be right.
unsigned judge_doubts(const struct judge *judge, GBytes *text, unsigned asked, bool strict);

// How long a candidate of that size may take to compile.
unsigned judge_compile_ms(const struct judge *judge, unsigned instructions);
