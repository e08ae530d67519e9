// The configurations that a user asks for: in options, in the config line and in RUN lines.
#pragma once

#include "ir/case/source.h"

// From the command line. Each replaces the same key of a case's configuration.
struct settings {
    char *passes, *codegen, *cpu, *features;
    GStrv flags;
    unsigned inputs; // For the search for counterexamples; 0 for the default.
};

// Applies the settings to `config`, and returns a bit for each enum config_key that they set. Exits
// with EXIT_USAGE on bad syntax.
unsigned settings_apply(const struct settings *settings, struct config *config);

struct planned_config {
    struct config config;
    unsigned run_line;       // 0 where it is not from a RUN line.
    char *obstacle;          // Why it cannot run as it was asked for; else NULL.
    bool uses_module_triple; // It asks llc for code, and names no target.
    bool needs_no_code;      // It asks only for passes.
};

typedef struct plan {
    GArray *configs;  // struct planned_config, all distinct. Empty where nothing is asked for.
    GPtrArray *notes; // Lines for the user.
} plan;

plan *plan_for(GBytes *source, const struct case_header *header, const struct settings *settings);

void plan_free(plan *made);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plan, plan_free)
