// Decides which findings count as the same bug, and gives that bug an id and a title. A bucket is
// the set of findings with one id.
#pragma once

#include "harness/triage/triage.h"

// What two findings of one bug share before any reduction, as text. For wrong code that is no more
// than the verdict, and whether it has a counterexample.
#define VIOLATION_SIGNATURE "wrong-code|violation"
char *signature_of(GBytes *source, const check_result *result);

// Whether findings with this result's signature are one bug, whatever they contain.
bool signature_is_conclusive(const check_result *result);

struct feature_sets {
    GStrv all;      // As case_features names them.
    GStrv telling;  // Constructs, conventions and options: rare enough to hint at a cause.
    GStrv key;      // For a reduced case: those that go into its id.
    GStrv steering; // For a reduced case: what to make less of, if it is rare enough to do without.
};

// All are empty for a case that does not get past the verifier.
struct feature_sets feature_sets_of(GBytes *source, const check_result *result);
void feature_sets_clear(struct feature_sets *sets);

void id_from_text(char id[BUCKET_ID_SIZE], const char *text);

// Fills in the features, id and title.
void identify(finding *found);

// "wrong code", for titles.
char *verdict_words(enum verdict verdict);
