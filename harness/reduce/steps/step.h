// A step is one way to simplify a case. It lists the sites where it applies, and applies itself to
// some. The search tries several neighbouring sites at once: more after a success, fewer after a
// failure.
#pragma once

#include "harness/reduce/edit/edit.h"

enum step_trait {
    READS_TRACE = 1 << 0,
    ONE_SITE = 1 << 1,     // Applying it at one site invalidates the others.
    EDITS_TEXT = 1 << 2,   // It changes `text` and not the module.
    KEEPS_UNUSED = 1 << 3, // What it leaves unused is not cleaned up.
    MUST_SHRINK = 1 << 4,  // It counts only if fewer instructions are left.
    MUST_SHORTEN = 1 << 5, // It counts only if the program then runs fewer instructions.
    KEEPS_VALID = 1 << 6,  // It keeps a valid module valid, so it suits `expect-verifier: accept`.
    MAY_GROW = 1 << 8,     // Otherwise no step may add an instruction.
    // It keeps a module invalid. It is used only for `expect-verifier: reject`.
    KEEPS_INVALID = 1 << 7,
};

struct step {
    const char *name; // For the progress line.
    unsigned traits;
    void (*collect)(edit *work); // Adds sites and changes nothing.

    // Either may be NULL. `apply` is called for every chosen site, then `apply_group` for each run
    // of them that has the same `value`.
    void (*apply)(edit *work, const struct site *site);
    void (*apply_group)(edit *work, const struct site *sites, unsigned count);
};

#define STEP(id) extern const struct step step_##id;
#define THEN_DETAILS
#include "harness/reduce/steps/steps.def"
#undef THEN_DETAILS
#undef STEP
