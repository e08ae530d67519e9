// What is known of the cause of a case's failure, on one build of LLVM.
#pragma once

#include "support/fields.h"

// What tells this cause from others.
enum cause_basis {
    CAUSE_OPEN,       // It may have cures, which have not been sought.
    CAUSE_BY_SYMPTOM, // LLVM's message, or the instruction at which it crashed.
    CAUSE_BY_CURES,
    CAUSE_BY_OUTLINE, // For want of better, what the reduced case is made of.
};

struct diagnosis {
    char *build;   // A build_with_plugins(), the only one for which the rest holds; or empty.
    char *digest;  // Of the case and its configuration. Many cases reduce to the same.
    char *verdict; // Its name.
    char *symptom; // All cases of a cause share it. Empty if the case does not fail.
    char *side;    // For wrong code, a blamed_stage_name, or empty.
    enum cause_basis basis;
    GArray *cures; // struct branch, best first.
    GArray *marks; // struct branch: the most specific to the failure, whether they cure it or not.
    char *outline;
    GPtrArray *needs, *features; // The telling ones and all: see struct feature_sets.
};

// For a struct diagnosis. One that names no build is written as null.
extern const struct field_type diagnosis_field;
extern const struct field_type cause_basis_field;

// The first may be zeroed. NULL gives an empty one.
void diagnosis_copy(struct diagnosis *diagnosis, const struct diagnosis *from);
void diagnosis_clear(struct diagnosis *diagnosis);

bool diagnosis_is_current(const struct diagnosis *diagnosis); // It is about the loaded LLVM.
