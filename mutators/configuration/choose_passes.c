// Draws the pipeline: none, one pass, a few, or a whole one. Each exposes bugs that the others
// hide.
#include "ir/case/features.h"
#include "ir/case/pipeline.h"
#include "ir/libllvm/capabilities.h"
#include "ir/managed/polls.h"
#include "ir/statepoints.h"
#include "mutators/configuration/options.h"
#include "mutators/configuration/pipeline.h"

static char *whole_pipeline(mutation *m) {
    static const char *const kinds[] = {"lto", "thinlto", "lto-pre-link"};
    const char *levels = !llvm_has(HAS_ONLY_SPEED_PIPELINES) ? "1222233333sz" : "1222233333";
    char level = levels[rng_below(m->rng, strlen(levels))];
    const char *kind =
        learned_chance(m->learned, m->rng, "link-time", 10) ? RNG_PICK(m->rng, kinds) : "default";
    return g_strdup_printf("%s<O%c>", kind, level);
}

static char *maybe_passes(mutation *m, const char *before, const char *after) {
    if (!rng_percent(m->rng, 35))
        return g_strdup("");
    g_autofree char *passes = random_passes(m, rng_between(m->rng, 1, 2));
    return g_strconcat(before, passes, after, NULL);
}

// A pass that suits the newest code, perhaps between others.
static char *aimed_pipeline(mutation *m) {
    g_auto(GStrv) choices = g_strsplit(m->suited, "|", 0);
    const char *pass = choices[rng_below(m->rng, g_strv_length(choices))];
    g_autofree char *before = maybe_passes(m, "", ",");
    g_autofree char *after = maybe_passes(m, ",", "");
    return g_strconcat(before, pass, after, NULL);
}

enum pipeline_kind { NO_PASS, ONE_PASS, FEW_PASSES, MANY_PASSES, WHOLE, BEFORE_WHOLE, AFTER_WHOLE };

static char *draw_pipeline(mutation *m) {
    static const unsigned weights[] = {
        [NO_PASS] = 20, [ONE_PASS] = 16,    [FEW_PASSES] = 28, [MANY_PASSES] = 8,
        [WHOLE] = 18,   [BEFORE_WHOLE] = 5, [AFTER_WHOLE] = 5,
    };
    // Not learned: one pass soon stops giving new blocks, long before it runs out of bugs.
    if (m->suited && rng_percent(m->rng, 45))
        return aimed_pipeline(m);
    enum pipeline_kind kind =
        learned_index(m->learned, m->rng, "pipeline", weights, G_N_ELEMENTS(weights));
    if (kind == NO_PASS)
        return g_strdup("none");
    if (kind == ONE_PASS)
        return random_passes(m, 1);
    if (kind == FEW_PASSES)
        return random_passes(m, rng_between(m->rng, 2, 6));
    if (kind == MANY_PASSES)
        return random_passes(m, rng_between(m->rng, 7, 16));
    if (kind == WHOLE)
        return whole_pipeline(m);
    g_autofree char *few = random_passes(m, rng_between(m->rng, 1, 4));
    g_autofree char *whole = whole_pipeline(m);
    return kind == BEFORE_WHOLE ? g_strconcat(few, ",", whole, NULL)
                                : g_strconcat(whole, ",", few, NULL);
}

// Debug information must not change what a program does, and every pass has code to keep it.
static char *draw_with_debug_information(mutation *m) {
    g_autofree char *passes = draw_pipeline(m);
    if (!learned_chance(m->learned, m->rng, "debug-information", 4))
        return g_steal_pointer(&passes);
    return g_strjoin(",", "debugify", g_str_equal(passes, "none") ? NULL : passes, NULL);
}

// Left unnamed, the pass runs last. Named, it hands its statepoints to the optimizer.
static char *rewriting_first(const char *passes) {
    g_autofree char *rest = pipeline_at_module_level(passes);
    return g_strconcat(REWRITE_STATEPOINTS ",", rest, NULL);
}

static char *polling_last(const char *passes) {
    if (g_str_equal(passes, "none"))
        return g_strdup("function(" PLACE_SAFEPOINTS ")");
    g_autofree char *first = pipeline_at_module_level(passes);
    return g_strconcat(first, ",function(" PLACE_SAFEPOINTS ")", NULL);
}

static bool is_allowed(mutation *m, const char *passes) {
    g_auto(GStrv) features = pass_features(passes);
    for (GStrv feature = features; *feature; feature++) {
        if (!swarm_allows(m, *feature, 100))
            return false;
    }
    return true;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    for (unsigned tries = 0; tries < 4; tries++) {
        g_autofree char *passes = draw_with_debug_information(m);
        if (is_allowed(m, passes)) {
            const bool is_rewritten =
                module_uses_gc(m->module) && !module_has_statepoints(m->module);
            if (is_rewritten && module_poll(m->module) && rng_percent(m->rng, 90)) {
                g_autofree char *optimizing = passes;
                passes = polling_last(optimizing);
            } else if (is_rewritten && !g_str_equal(passes, "none") && rng_percent(m->rng, 35)) {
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
