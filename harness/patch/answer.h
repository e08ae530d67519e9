// The answer of `diverge patch`: what the change broke, or else how hard that was looked for.
#pragma once

#include "harness/campaign/shared_state.h"
#include "harness/patch/change/change.h"
#include "harness/patch/tests.h"

enum patch_outcome {
    PATCH_BREAKS_NOTHING,
    PATCH_BREAKS_SOMETHING,
    PATCH_NOT_TESTED, // The change never ran, or nothing that it did could be judged.
};

struct patch_run {
    const char *folder; // As the user named it.
    const patch_tests *tests;
    const code_change *change;
    const uint8_t *reached; // A bitmap of blocks.
    const struct tally *counts;
    double seconds;
    bool ran_out_of_cases; // Rather than of time.
};

// How far a run has come, as one line.
char *patch_progress(const struct patch_run *run);

// Prints the answer, and also writes it to summary.md in the folder. Writes each finding's missing
// test.
bool patch_answer(const struct patch_run *run, enum patch_outcome *outcome, GError **error);
