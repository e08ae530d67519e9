// What "the same failure" means. Every step of a reduction keeps it.
#pragma once

#include "oracles/check/check.h"

// Where wrong code went wrong, judged by interpreting the optimized module.
enum failure_side {
    SIDE_UNKNOWN, // Not wrong code, or the interpreter cannot judge the optimized module.
    SIDE_MIDDLE_END,
    SIDE_BACK_END,
};

// A plain value: copy it freely.
struct failure {
    enum verdict verdict;
    enum stage stage;
    enum failure_side side;
    bool hangs_at_run_time;
    // `is_violation` is wrong code that the interpreter shows, without machine code. It shows
    // either in the run of main (`is_in_main`) or on an input of some function.
    bool is_violation, is_in_main;
    bool is_by_poison;
    uint64_t signature; // Of LLVM's message, the running pass and the innermost named frames.
};

// `result` must come from a check with interpret_optimized set.
struct failure failure_of(const check_result *result);

// Where wrong code would come from, by what the interpreter said of the optimized module.
enum failure_side side_of(const check_result *result);

// Whether it is poison or undefined behaviour that the target adds, and not a wrong value.
bool violation_is_by_poison(const counterexample *example);

// Whether `found` is still `wanted`: the same verdict and stage, and
//   wrong code:               the same side, if that was known, and no new hang. The symptom is
//                             free: one fault prints garbage here, and raises a signal there.
//   a violation:              one in main may become any other. One in a function stays out of
//                             main, and a wrong value there does not become poison.
//   crash, invalid output,
//   verifier mismatch:        the same signature.
//   compiler hang:            the same pass.
bool failure_matches(const struct failure *wanted, const struct failure *found);

// check_source, without the work that cannot show `wanted` and might show something else.
check_result *check_for_failure(const char *name, GBytes *source, struct check_options options,
                                const struct failure *wanted);
