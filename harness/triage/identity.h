// Describes a failure by its message and by what its case is made of, and gives it a title.
#pragma once

#include "harness/triage/triage.h"

// What two findings of one bug share before any reduction, as text. For wrong code that is no more
// than the verdict, and whether it has a counterexample.
#define VIOLATION_SIGNATURE "wrong-code|violation"
char *signature_of(GBytes *source, const check_result *result);

// Whether findings with this result's signature are one bug, whatever they contain.
bool signature_is_conclusive(const check_result *result);

bool crashes_by_signal(const check_result *result); // And so without a message.

struct feature_sets {
    GStrv all;      // As case_features names them.
    GStrv telling;  // Constructs, conventions and options: rare enough to hint at a cause.
    GStrv key;      // For a reduced case: those that it most likely needs.
    GStrv steering; // For a reduced case: what to make less of, if it is rare enough to do without.
};

// All are empty for a case that does not get past the verifier.
struct feature_sets feature_sets_of(GBytes *source, const check_result *result);
void feature_sets_clear(struct feature_sets *sets);

// The signature and features of a reduced case, which stand for its cause where nothing better
// does.
char *outline_of(GBytes *source, const check_result *result);

void id_from_text(char id[BUCKET_ID_SIZE], const char *text);

// Fills in the features and the title.
void identify(finding *found);

// "wrong code", for titles.
char *verdict_words(enum verdict verdict);
