// Draws the pipeline: none, one pass, a few, or a whole one. Each exposes bugs that the others
// hide.
#include "ir/library.h"
#include "ir/pipeline.h"
#include "ir/statepoints.h"
#include "mutators/configuration/options.h"
#include "mutators/configuration/pipeline.h"

static char *whole_pipeline(mutation *m) {
    static const char *const kinds[] = {"lto", "thinlto", "lto-pre-link"};
    const char *levels = llvm_major() < 23 ? "1222233333sz" : "1222233333";
    char level = levels[rng_below(m->rng, strlen(levels))];
    const char *kind = rng_percent(m->rng, 90) ? "default" : RNG_PICK(m->rng, kinds);
    return g_strdup_printf("%s<O%c>", kind, level);
}

static char *draw_pipeline(mutation *m) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 22)
        return g_strdup("none");
    if (roll < 40)
        return random_passes(m, 1);
    if (roll < 72)
        return random_passes(m, rng_between(m->rng, 2, 6));
    if (roll < 94)
        return whole_pipeline(m);
    g_autofree char *before = random_passes(m, rng_between(m->rng, 1, 2));
    g_autofree char *whole = whole_pipeline(m);
    return g_strconcat(before, ",", whole, NULL);
}

// Left unnamed, the pass runs last. Named, it hands its statepoints to the optimizer.
static char *rewriting_first(const char *passes) {
    g_autofree char *rest = pipeline_at_module_level(passes);
    return g_strconcat(REWRITE_STATEPOINTS ",", rest, NULL);
}

static bool is_allowed(mutation *m, const char *passes) {
    g_auto(GStrv) names = pipeline_pass_names(passes);
    for (GStrv name = names; *name; name++) {
        g_autofree char *feature = g_strconcat("pass:", *name, NULL);
        if (!swarm_allows(m, feature, 100))
            return false;
    }
    return true;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    for (unsigned tries = 0; tries < 4; tries++) {
        g_autofree char *passes = draw_pipeline(m);
        if (is_allowed(m, passes)) {
            if (module_uses_gc(m->module) && !module_has_statepoints(m->module) &&
                !g_str_equal(passes, "none") && rng_percent(m->rng, 35)) {
                g_autofree char *optimizing = passes;
                passes = rewriting_first(optimizing);
            }
            config_set(&m->header->config, "passes", passes, NULL);
            draw_options(m);
            return true;
        }
    }
    return false;
}

const struct mutator choose_passes_mutator = {NULL, rewrite};
