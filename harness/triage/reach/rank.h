// Ranks a case by who can hit its bug. It reads only the names of features, so it needs no LLVM.
#pragma once

#include "oracles/result/verdict.h"

#include <glib.h>

#define REACH_KEY "reach" // Of the line in a reproducer.

// From the widest.
enum reach {
    REACH_FRONT_END, // A default pipeline, on IR that clang, rustc or a statepoint runtime emits.
    REACH_SUPPORTED, // Other IR, or a pass of the default pipelines on its own.
    REACH_OFF_PATH,  // A hidden option, or a pass that no default pipeline runs.
    REACH_COUNT,
};

const char *reach_name(enum reach reach); // "front-end"
bool reach_from_name(const char *name, enum reach *reach);

// The narrowest reach that one of ir/case/features.h allows.
enum reach reach_of_feature(const char *feature);

// Of a case with these features. Where `limit` is not NULL, it gets a phrase for what keeps the
// case from a wider reach, such as "the hidden option -global-isel", or NULL for REACH_FRONT_END.
enum reach reach_of(enum verdict verdict, const char *const *features, unsigned count,
                    char **limit);
