#include "mutators/configuration/options.h"

#include "mutators/configuration/contents.h"
#include "oracles/check/options.h"

#include <string.h>

#define OPTIMIZING "the optimizing code generator"
#define EMITTING "the code generator"
#define WHOLE "a whole pipeline"

static const struct option {
    const char *pass;
    unsigned percent, needs;
    const char *choices;
} options[] = {
#define OPTION(pass, percent, needs, choices) {pass, percent, needs, choices},
#include "mutators/configuration/options.def"
};

static const char *const outside_whole_pipelines[] = {
    "loop-unroll-and-jam", "loop-interchange", "loop-flatten", "irce", "hotcoldsplit", NULL};

static unsigned chance_of(const struct option *option, const struct config *config) {
    if (g_str_equal(option->pass, OPTIMIZING))
        return config->codegen > 0 ? option->percent : 0;
    if (g_str_equal(option->pass, EMITTING) || strstr(config->passes, option->pass))
        return option->percent;
    if ((!strstr(config->passes, "default<") && !strstr(config->passes, "lto")) ||
        g_strv_contains(outside_whole_pipelines, option->pass))
        return 0;
    return g_str_equal(option->pass, WHOLE) ? option->percent : option->percent / 3;
}

static void add_flag(mutation *m, GString *flags, const char *flag) {
    g_autofree char *feature =
        g_strdup_printf("option:%.*s", (int)strcspn(flag + 1, "="), flag + 1);
    if (swarm_allows(m, feature, 100) && option_status(flag, NULL) == OPTION_USABLE)
        g_string_append_printf(flags, "%s%s", flags->len ? " " : "", flag);
}

// GlobalISel gets every access to a preemptible global wrong, which would hide all else.
static bool suits_global_isel(mutation *m) {
    FOR_EACH_GLOBAL(global, m->module) {
        if (LLVMGetLinkage(global) == LLVMExternalLinkage &&
            LLVMGetVisibility(global) == LLVMDefaultVisibility)
            return rng_percent(m->rng, 2);
    }
    return true;
}

// FastISel is the default at O0, and SelectionDAG above it.
static void add_selector(mutation *m, GString *flags) {
    bool optimizes = m->header->config.codegen > 0;
    if (suits_global_isel(m) && swarm_allows(m, "option:global-isel", 5))
        g_string_append(flags, "-global-isel -global-isel-abort=0");
    else if (learned_chance(m->learned, m->rng, "other-selector", optimizes ? 5 : 25))
        add_flag(m, flags, optimizes ? "-fast-isel" : "-fast-isel=0");
}

void draw_options(mutation *m) {
    struct config *config = &m->header->config;
    unsigned contents = module_contents(m->module);
    g_autoptr(GString) flags = g_string_new(NULL);
    add_selector(m, flags);
    // A finding that needs no option makes the better report.
    bool is_plain = rng_percent(m->rng, 20);
    for (const struct option *it = options; it < options + G_N_ELEMENTS(options); it++) {
        if (is_plain || it->needs & ~contents ||
            !learned_chance(m->learned, m->rng, it->choices, chance_of(it, config)))
            continue;
        g_auto(GStrv) choices = g_strsplit(it->choices, "|", 0);
        add_flag(m, flags,
                 choices[learned_index(m->learned, m->rng, choices[0] + 1, NULL,
                                       g_strv_length(choices))]);
    }
    g_strlcpy(config->flags, flags->str, sizeof config->flags);
}
