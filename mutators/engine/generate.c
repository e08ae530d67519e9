// A new case is a skeleton that mutators have grown.
#include "mutators/engine/engine.h"
#include "mutators/toolkit/expressions/skeleton.h"

enum {
    STEERED_ATTEMPTS = 12, // After these, an avoided case is better than none.
    ATTEMPTS = 24,         // After these, so is one that misses its family.
    MIXTURE_PERCENT = 15,  // Of the call families' cases.
    START_TRIES = 8,
    GROWTH_TRIES = 40,
};

static unsigned pick_family(struct rng *rng, unsigned families) {
    for (;;) {
        unsigned family = FAMILY_BIT(rng_below(rng, FAMILY_COUNT));
        if (family & families)
            return family;
    }
}

// The general families mostly stay among themselves, where the optimizer has the most to do.
static unsigned pick_families(struct rng *rng, unsigned family, unsigned asked) {
    unsigned families = family;
    unsigned chance = family & GENERAL_FAMILIES ? 15 : 50;
    for (unsigned i = 0; i < 2; i++) {
        if (rng_percent(rng, chance))
            families |= pick_family(rng, asked);
    }
    if (!(family & GENERAL_FAMILIES) && rng_percent(rng, MIXTURE_PERCENT))
        families |= asked & MIXED_FAMILIES & ~pick_family(rng, ALL_FAMILIES);
    return families;
}

static void start_family(struct engine *engine, unsigned family) {
    for (unsigned i = 0; i < START_TRIES; i++) {
        if (engine_step(engine, family, STARTS) && engine->current.run->families & family)
            return;
    }
}

static void grow(struct engine *engine, unsigned family) {
    struct rng *rng = engine->m.rng;
    static const unsigned growths[] = {10, 10, 20, 20, 30, 30, 45, 60, 100};
    start_family(engine, family);
    for (enum family other = 0; other < FAMILY_COUNT; other++) {
        if (engine->m.families & ~family & FAMILY_BIT(other))
            start_family(engine, FAMILY_BIT(other));
    }
    unsigned size =
        engine->current.instructions + LEARNED_PICK(engine->m.learned, rng, "growth", growths);
    size = MIN(size, engine->options->max_instructions * 9 / 10);
    for (unsigned i = 0; i < GROWTH_TRIES && engine->current.instructions < size; i++)
        engine_any_step(engine);
    for (unsigned i = rng_below(rng, 4); i > 0; i--)
        engine_step(engine, ALL_FAMILIES, FINISHES);
    engine_configure(engine);
}

GBytes *generate_case(uint64_t seed, const struct mutate_options *asked) {
    struct rng rng = {seed};
    struct mutate_options options = *asked;
    GBytes *text = NULL;
    for (unsigned attempt = 0; !text; attempt++) {
        if (attempt == STEERED_ATTEMPTS)
            options.avoidance_count = 0;
        g_autoptr(ir_case) empty = case_new();
        struct engine engine;
        engine_start(&engine, empty, NULL, &rng, &options);
        unsigned family = pick_family(&rng, options.families);
        engine.m.families = pick_families(&rng, family, options.families);
        engine_create(&engine, empty->module, build_skeleton);
        if (engine.current.run->verdict == VERDICT_AGREE)
            grow(&engine, family);
        const execution *run = engine.current.run;
        if ((run->verdict == VERDICT_AGREE && run->families & family) || attempt >= ATTEMPTS)
            text = engine_finish(&engine);
        engine_clear(&engine);
    }
    return text;
}
