// A cure is a branch of LLVM without which a failing case comes out right. It stands for the `if`
// that lets a wrong transformation go ahead.
#pragma once

#include "harness/reduce/failure.h"
#include "harness/triage/cure/branch.h"

// A failing case, and how to check it again quickly. It borrows `source` and `result`.
struct failing_case {
    GBytes *source;
    const check_result *result; // From a check with interpret_optimized.
    struct check_options check;
};

struct failing_case failing_case_of(GBytes *source, const check_result *result,
                                    const struct check_options *check);

// Wrong code, and output that does not verify.
bool may_have_cure(const check_result *result);
bool is_bad_machine_code(const check_result *result);

// Whether LLVM is right about a case. One that has nothing to run never gets the verdict `agree`.
bool is_right(const check_result *result);

bool is_cured_by(const struct failing_case *failing, struct branch branch);

enum run_outcome { RUN_FAILS, RUN_PASSES, RUN_UNCLEAR };

// Checks `source` in the way of the failing case, as check_watching does.
enum run_outcome run_watching(const struct failing_case *failing, GBytes *source,
                              const GArray *watched, GArray *hits);

// The same, but it adds 1 in `takes` for each of the `branches` that the run seems to take: it ran
// the jump, and the block that the branch leads to.
enum run_outcome count_branches(const struct failing_case *failing, GBytes *source,
                                const GArray *branches, unsigned *takes);
