// Looks for argument sets that are defined and, between them, take many paths.
#pragma once

#include "harness/import/driver/sets.h"

// Why a function has no defined run.
struct refusal {
    enum verdict verdict;
    char *reason;
};

enum outcome { SET_FAILED, SET_RETURNED, SET_THREW, SET_ENDED_PROGRAM };

// Makes main call each argument_set of the list, and nothing else.
void build_main(driver_context *ctx, const GPtrArray *sets);

enum outcome outcome_of(const argument_set *set, const execution *run);

// A list of struct recipe. Only the last may end the program. Where it is empty, fills `refusal`.
GArray *search_recipes(driver_context *ctx, struct refusal *refusal);
