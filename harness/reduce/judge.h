// Tests whether a candidate still fails in the same way: with a quick check during the search, and
// with slower ones for the final result.
#pragma once

#include "harness/reduce/candidate.h"
#include "harness/reduce/reduce.h"

// The slower tests. Each bit stands for one that a case can fail.
enum doubt {
    // It does not fail on every run, with the full limits and whatever the registers and stack
    // start with.
    DOUBT_REPEAT = 1 << 0,
    DOUBT_CALLER = 1 << 1,   // The caller's `confirms` refuses it.
    DOUBT_LEVEL = 1 << 2,    // It is not right at the opposite code generation level.
    DOUBT_BASELINE = 1 << 3, // The baseline does not get it right.
    // It is not right on the first of libraries_to_compare. The higher bits are for the others.
    DOUBT_VERSION = 1 << 4,
    EVERY_DOUBT = 0xffff,
};

struct judge {
    const char *name;
    const struct reduce_options *options;
    struct check_options check; // The full limits.
    struct failure failure;
    struct candidate_rules rules;
    unsigned source_compile_ms;
    uint8_t garbage;    // The quick check's `garbage`, as in struct check_options.
    unsigned inputs;    // Its `inputs`, likewise.
    unsigned forbidden; // The slower tests that every candidate must pass too. Usually none.
};

// Whether to keep a candidate. Call it only in a child, since it calls the caller's predicates.
bool judge_accepts(const struct judge *judge, const struct candidate *candidate);

// Runs the tests that are in `asked`, and returns those that the case fails. An inconclusive test
// counts as failed only if `strict`. Use that on the original case, so that a result is held only
// to tests that the original clearly passed.
unsigned judge_doubts(const struct judge *judge, GBytes *text, unsigned asked, bool strict);

// How long a candidate of that size may take to compile.
unsigned judge_compile_ms(const struct judge *judge, unsigned instructions);
