// Gives a file its verdict as `check` does: under each configuration that is asked for, or else the
// default matrix, and through the importer where it has no main.
#pragma once

#include "harness/baseline/answer.h"
#include "harness/cli/plan.h"
#include "oracles/check/check.h"

// The GOptionEntry rows that fill a struct settings.
// clang-format off
#define SETTINGS_OPTIONS(settings)                                                                 \
    {"passes", 0, 0, G_OPTION_ARG_FILENAME, &(settings).passes,                                    \
     "An opt -passes= pipeline, a level such as O2, or none", "P"},                                                    \
    {"codegen", 0, 0, G_OPTION_ARG_FILENAME, &(settings).codegen,                                  \
     "The code generator's level, O0 to O3", "On"},                                                \
    {"cpu", 0, 0, G_OPTION_ARG_FILENAME, &(settings).cpu, "The CPU to compile for", "C"},          \
    {"features", 0, 0, G_OPTION_ARG_FILENAME, &(settings).features,                                \
     "Target features, such as +bmi,-sse4.2", "LIST"},                                             \
    {"flag", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(settings).flags,                                 \
     "An LLVM option, such as -global-isel; may be repeated", "F"}
// clang-format on

// Exits with EXIT_USAGE where they hold a mistake.
void settings_validate(const struct settings *settings);
void settings_clear(struct settings *settings);

typedef struct examination {
    check_result *result;            // The result that decides the verdict, with its configuration.
    GBytes *source;                  // The case that gave it, or NULL if nothing was compiled.
    char *function;                  // Of a module without main, the function that this case calls.
    GPtrArray *notes;                // Lines for the user.
    struct baseline_answer baseline; // About a finding.
} examination;

// `source` is as from source_read. With a baseline, the search goes on past findings that are not
// new, and gives one of those only if it finds nothing else.
examination *examine(const char *name, GBytes *source, const struct settings *settings);

// Whether each function of `after` refines its namesake in `before`.
examination *examine_after(const char *before_name, GBytes *before, const char *name, GBytes *after,
                           const struct settings *settings);

// For a file that got no further than this verdict.
examination *examination_ended(enum verdict verdict, const char *reason);

void examination_free(examination *examined);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(examination, examination_free)
