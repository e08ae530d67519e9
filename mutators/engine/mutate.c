#include "mutators/engine/mutate.h"

#include "ir/case/features.h"
#include "mutators/engine/engine.h"
#include "mutators/toolkit/expressions/searched_rows.h"
#include "support/error.h"

enum { ATTEMPTS = 4, TRIES_PER_STEP = 3 };

struct mutation_parent {
    ir_case *source;
    struct version version;
    GStrv features; // Of the module. Its mutants nearly always have them too.
};

struct mutate_options mutate_defaults(void) {
    return (struct mutate_options){.families = ALL_FAMILIES, .max_instructions = 200};
}

mutation_parent *mutation_parent_new(GBytes *source, GError **error) {
    g_autoptr(ir_case) parsed = case_parse("parent", source, error);
    if (!parsed || !module_verify(parsed->module, error))
        return NULL;
    LLVMValueRef main = LLVMGetNamedFunction(parsed->module, "main");
    if (!main || LLVMIsDeclaration(main)) {
        fail_with(error, "the case does not define @main");
        return NULL;
    }
    remove_searched_rows(parsed->module);
    mutation_parent *parent = g_new(mutation_parent, 1);
    parent->version = version_of(parsed->module);
    parent->features = case_features(parsed->module, NULL, FEATURES_OF_MODULE);
    parent->source = g_steal_pointer(&parsed);
    return parent;
}

void mutation_parent_free(mutation_parent *parent) {
    if (!parent)
        return;
    execution_free(parent->version.run);
    g_strfreev(parent->features);
    case_free(parent->source);
    g_free(parent);
}

// The families that the parent already has, and now and then one that it has yet to meet.
static unsigned draw_families(struct rng *rng, const mutation_parent *parent, unsigned asked) {
    unsigned families = asked & (parent->version.run->families | GENERAL_FAMILIES);
    if (rng_percent(rng, 20))
        families |= asked & FAMILY_BIT(rng_below(rng, FAMILY_COUNT));
    return families ? families : asked;
}

static GBytes *try_mutant(struct engine *engine, bool has_config) {
    struct rng *rng = engine->m.rng;
    static const unsigned step_counts[] = {0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4};
    unsigned steps = LEARNED_PICK(engine->m.learned, rng, "steps", step_counts);
    for (unsigned tries = steps * TRIES_PER_STEP, done = 0; tries > 0 && done < steps; tries--)
        done += engine_any_step(engine);
    if (steps > 0 && rng_percent(rng, 15))
        engine_step(engine, ALL_FAMILIES, FINISHES);

    static const unsigned change_counts[] = {0, 0, 1, 1, 2, 3};
    unsigned changes = !has_config ? 3
                       : steps == 0 || engine->m.suited
                           ? 2
                           : LEARNED_PICK(engine->m.learned, rng, "changes", change_counts);
    for (unsigned i = 0; i < changes; i++)
        engine_step(engine, ALL_FAMILIES, CONFIGURES);
    if (engine->options->verifier_cases && rng_percent(rng, 2))
        engine_step(engine, engine->options->families | GENERAL_FAMILIES, TESTS_VERIFIER);
    return engine->applied->len > 0 ? engine_finish(engine) : NULL;
}

GBytes *mutate_case(mutation_parent *parent, GBytes *donor, uint64_t seed,
                    const struct mutate_options *options) {
    struct rng rng = {seed};
    GBytes *mutant = NULL;
    for (unsigned i = 0; i < ATTEMPTS && !mutant; i++) {
        struct engine engine;
        engine_start(&engine, parent->source, &parent->version, &rng, options);
        engine.m.donor = donor;
        engine.m.families = draw_families(&rng, parent, options->families);
        if (!swarm_avoids_features(&engine.swarm, parent->features))
            mutant = try_mutant(&engine, parent->source->header.has_config);
        engine_clear(&engine);
    }
    return mutant;
}

GBytes *reconfigure_case(GBytes *source, uint64_t seed, const struct mutate_options *options) {
    struct case_header header;
    if (!source_header("case", source, &header, NULL) || header.expectation != EXPECT_NOTHING)
        return NULL;
    g_autoptr(ir_case) parsed = case_parse("case", source, NULL);
    if (!parsed)
        return NULL;
    struct rng rng = {seed};
    struct engine engine;
    engine_start(&engine, parsed, &(struct version){.module = parsed->module}, &rng, options);
    g_autofree char *line = source_directive(source, MUTATIONS_DIRECTIVE);
    g_auto(GStrv) names = g_strsplit(line ? line : "", ",", -1);
    for (char **name = names; *name; name++)
        engine_favour_passes(&engine, *name);
    engine_configure(&engine);
    GBytes *text = engine_finish(&engine);
    engine_clear(&engine);
    return text;
}
