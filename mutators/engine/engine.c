#include "mutators/engine/engine.h"

#include "ir/functions.h"
#include "ir/modules.h"
#include "mutators/configuration/ordinary.h"
#include "mutators/configuration/pipeline.h"
#include "mutators/engine/repair.h"
#include "mutators/engine/table.h"
#include "mutators/toolkit/expressions/searched_rows.h"
#include "mutators/toolkit/tidy.h"
#include "mutators/toolkit/toolkit.h"
#include "mutators/toolkit/trace_map.h"
#include "oracles/limitations/limitations.h"

enum {
    STEP_ALLOWANCE = 20000, // A run may grow to this many steps, or a little past its parent's.
    OVERSHOOT = 60,         // Instructions by which one step may pass the size limit.
    IDLE_ALLOWANCE = 16,    // Instructions that one step may leave unexecuted.
    REPAIR_ROUNDS = 4,
    SITE_SEARCHES = 8,
    RARE_TRAITS = TESTS_VERIFIER | CONFIGURES, // Chosen only when asked for.
};

enum outcome { KEPT, REPAIRED, DECLINED, UNDEFINED, INVALID };

static struct version run_version(LLVMModuleRef module, uint64_t steps) {
    struct run_options options = {.limits = CAMPAIGN_LIMITS, .trace = true};
    options.limits.steps = MIN(options.limits.steps, steps);
    name_everything(module);
    return (struct version){module, interpret(module, &options), module_instruction_count(module)};
}

struct version version_of(LLVMModuleRef module) {
    return run_version(module, UINT64_MAX);
}

void version_clear(struct version *version) {
    g_clear_pointer(&version->run, execution_free);
    g_clear_pointer(&version->module, LLVMDisposeModule);
}

void engine_start(struct engine *engine, const ir_case *source, const struct version *start,
                  struct rng *rng, const struct mutate_options *options) {
    *engine = (struct engine){
        .options = options,
        .swarm = swarm_draw(rng, options),
        .header = {.has_config = true, .config = source->header.config},
        .current = start ? *start : (struct version){0},
        .applied = g_string_new(NULL),
    };
    engine->m = (mutation){
        .rng = rng,
        .learned = options->learned,
        .context = source->context,
        .header = &engine->header,
        .families = options->families,
        .asked_families = options->families,
        .for_this_host = options->for_this_host,
        .builder = LLVMCreateBuilderInContext(source->context),
        .live = g_ptr_array_new(),
        .constants = g_array_new(false, false, sizeof(int64_t)),
        .swarm = &engine->swarm,
    };
}

void engine_clear(struct engine *engine) {
    if (engine->owns_current)
        version_clear(&engine->current);
    swarm_clear(&engine->swarm);
    LLVMDisposeBuilder(engine->m.builder);
    g_ptr_array_unref(engine->m.live);
    g_array_unref(engine->m.constants);
    g_string_free(engine->applied, true);
}

static void open_copy(struct engine *engine, LLVMModuleRef module, const struct trace *trace) {
    engine->m.module = module_clone(module);
    engine->m.traced = trace_map_new(module, trace, engine->m.module);
}

static void close_copy(struct engine *engine) {
    mutation *m = &engine->m;
    LLVMClearInsertionPosition(m->builder);
    LLVMSetCurrentDebugLocation2(m->builder, NULL);
    g_ptr_array_set_size(m->live, 0);
    g_array_set_size(m->constants, 0);
    m->last_picked = NULL;
    g_clear_pointer(&m->traced, trace_map_free);
    g_clear_pointer(&m->module, LLVMDisposeModule);
}

static void adopt(struct engine *engine, struct version version) {
    if (engine->owns_current)
        version_clear(&engine->current);
    engine->current = version;
    engine->owns_current = true;
    engine->m.module = NULL;
}

void engine_create(struct engine *engine, LLVMModuleRef module, void (*build)(mutation *m)) {
    open_copy(engine, module, NULL);
    build(&engine->m);
    tidy_module(engine->m.module);
    adopt(engine, version_of(engine->m.module));
    close_copy(engine);
}

static unsigned distinct_lines(const execution *run) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const GString *output = run->behaviour.output;
    unsigned hash = 1;
    for (size_t i = 0; i < output->len; i++) {
        hash = hash * 31 + (unsigned char)output->str[i];
        if (output->str[i] == '\n') {
            g_hash_table_add(seen, GUINT_TO_POINTER(hash));
            hash = 1;
        }
    }
    return g_hash_table_size(seen);
}

static unsigned idle_instructions(const struct version *version) {
    unsigned count = 0;
    FOR_EACH_FUNCTION(function, version->module) {
        FOR_EACH_BLOCK(block, function) {
            if (trace_block_count(version->run->trace, block) > 0)
                continue;
            FOR_EACH_INSTRUCTION(instruction, block)
                count++;
        }
    }
    return count;
}

// Code that no longer runs, or whose results collapse into a few values, can be miscompiled unseen.
static bool tests_less(const struct version *after, const struct version *before) {
    return distinct_lines(after->run) * 2 < distinct_lines(before->run) ||
           idle_instructions(after) > idle_instructions(before) + IDLE_ALLOWANCE;
}

static enum outcome judge_copy(struct engine *engine) {
    mutation *m = &engine->m;
    const struct version *before = &engine->current;
    if (!module_verify(m->module, NULL))
        return INVALID;
    tidy_module(m->module);
    unsigned room = MAX(before->instructions, engine->options->max_instructions + OVERSHOOT);
    if (module_instruction_count(m->module) > room)
        return DECLINED;
    if (module_limitation(m->module) && !module_limitation(before->module))
        return UNDEFINED;

    bool must_be_defined = before->run->verdict == VERDICT_AGREE;
    uint64_t steps = MAX(STEP_ALLOWANCE, before->run->steps + before->run->steps / 8);
    for (unsigned round = 0;; round++) {
        struct version after = run_version(m->module, steps);
        bool is_defined = after.run->verdict == VERDICT_AGREE;
        if (!must_be_defined ||
            (is_defined && (!tests_less(&after, before) || rng_percent(m->rng, 10)))) {
            adopt(engine, after);
            return round == 0 ? KEPT : REPAIRED;
        }
        g_autoptr(execution) failed = after.run;
        if (is_defined)
            return DECLINED;
        if (round == REPAIR_ROUNDS || !repair(m, failed))
            return UNDEFINED;
        if (!module_verify(m->module, NULL))
            return INVALID;
    }
}

static enum outcome rewrite_copy(struct engine *engine, const struct mutator_row *row,
                                 LLVMValueRef site) {
    mutation *m = &engine->m;
    if (can_insert_before(site))
        place_before(m, site);
    if (!row->mutator->rewrite(m, site))
        return DECLINED;
    case_prepare_gc(m->module);
    if (!(row->traits & TESTS_VERIFIER))
        return judge_copy(engine);
    adopt(engine, (struct version){.module = m->module});
    return KEPT;
}

void engine_favour_passes(struct engine *engine, const char *mutator) {
    const char *passes = passes_suiting(mutator);
    engine->m.suited = passes ? passes : engine->m.suited;
}

static bool record(struct engine *engine, unsigned index, enum outcome outcome) {
    bool kept = outcome == KEPT || outcome == REPAIRED;
    if (engine->options->tallies) {
        struct mutator_tally *tally = &engine->options->tallies[index];
        tally->kept += kept;
        tally->repaired += outcome == REPAIRED;
        tally->declined += outcome == DECLINED;
        tally->undefined += outcome == UNDEFINED;
        tally->invalid += outcome == INVALID;
    }
    preferences_note(engine->m.learned, mutator_name(index));
    if (!kept)
        return false;
    engine_favour_passes(engine, mutator_name(index));
    g_string_append_printf(engine->applied, "%s%s", engine->applied->len ? "," : "",
                           mutator_name(index));
    return true;
}

static LLVMValueRef find_site(mutation *m, const struct mutator_row *row) {
    return pick_site(m, NULL, row->mutator->applies, row->traits & ANYWHERE);
}

static bool apply_at(struct engine *engine, unsigned index, LLVMValueRef site) {
    bool kept = site && record(engine, index, rewrite_copy(engine, mutator_row(index), site));
    if (!kept) // A verifier mutator may have set it before giving up.
        engine->header.expectation = EXPECT_NOTHING;
    close_copy(engine);
    return kept;
}

static bool configure(struct engine *engine, unsigned index) {
    engine->m.module = engine->current.module;
    bool changed = mutator_row(index)->mutator->rewrite(&engine->m, NULL);
    engine->m.module = NULL;
    return record(engine, index, changed ? KEPT : DECLINED);
}

void engine_configure(struct engine *engine) {
    for (unsigned i = 0; i < mutator_count(); i++) {
        if (mutator_row(i)->traits & CONFIGURES)
            configure(engine, i);
    }
}

static double weight_of(const struct engine *engine, unsigned index, unsigned families,
                        unsigned traits) {
    const struct mutator_row *row = mutator_row(index);
    bool is_full = engine->current.instructions >= engine->options->max_instructions;
    if (!(row->families & families) || (row->traits & traits) != traits ||
        row->traits & RARE_TRAITS & ~traits ||
        (is_full && !(row->traits & (NO_GROWTH | RARE_TRAITS | (traits & STARTS)))))
        return 0;
    // Rows for every family are counted with the general ones alone.
    if (row->families == ALL_FAMILIES && !(families & GENERAL_FAMILIES))
        return 0;
    double scale = engine->options->scales ? engine->options->scales[index] : 1;
    return row->weight * scale * preference_for(engine->m.learned, mutator_name(index));
}

// mutator_count() where none suits.
static unsigned pick_mutator(struct engine *engine, unsigned families, unsigned traits) {
    unsigned picked = mutator_count();
    double total = 0;
    for (unsigned i = 0; i < mutator_count(); i++) {
        if (rng_takes(engine->m.rng, weight_of(engine, i, families, traits), &total))
            picked = i;
    }
    return picked;
}

bool engine_step(struct engine *engine, unsigned families, unsigned traits) {
    unsigned index = pick_mutator(engine, families, traits);
    if (index == mutator_count())
        return false;
    if (traits & CONFIGURES)
        return configure(engine, index);

    open_copy(engine, engine->current.module, engine->current.run->trace);
    LLVMValueRef site = find_site(&engine->m, mutator_row(index));
    for (unsigned i = 1; i < SITE_SEARCHES && !site; i++) {
        index = pick_mutator(engine, families, traits);
        site = find_site(&engine->m, mutator_row(index));
    }
    return apply_at(engine, index, site);
}

bool engine_any_step(struct engine *engine) {
    struct rng *rng = engine->m.rng;
    unsigned general = engine->m.families & GENERAL_FAMILIES;
    unsigned special = engine->m.families & ~GENERAL_FAMILIES;
    if (special && rng_percent(rng, general ? 55 : 70))
        return engine_step(engine, special, 0);
    // Straight-line code is the cheapest to compile, so half of the arith cases stay that way.
    bool stays = general == FAMILY_BIT(FAMILY_ARITH) && swarm_allows(&engine->m, "one-block", 50);
    stays |= general && rng_percent(rng, 55);
    return engine_step(engine, stays ? general : GENERAL_FAMILIES, 0);
}

GBytes *engine_finish(struct engine *engine) {
    LLVMModuleRef module = engine->current.module;
    if (engine->header.expectation != EXPECT_REJECT) {
        maybe_make_ordinary(&engine->m);
        pipeline_fit(&engine->header.config, module);
        if (swarm_avoids(&engine->swarm, module, &engine->header.config))
            return NULL;
    }
    const execution *run = engine->current.run; // NULL for a verifier case, or one not mutated.
    LLVMModuleRef longer = run ? with_searched_rows(module, run) : NULL;
    ir_case finished = {engine->m.context, longer ? longer : module, engine->header};
    g_autoptr(GBytes) printed = case_print(&finished);
    g_clear_pointer(&longer, LLVMDisposeModule);
    gsize size;
    const char *bytes = g_bytes_get_data(printed, &size);
    GString *text = g_string_new_len(bytes, (gssize)size);
    if (engine->header.expectation == EXPECT_REJECT)
        g_string_replace(text, "@" DISGUISE "llvm.", "@llvm.", 0);
    g_autofree char *line =
        g_strdup_printf("; " MUTATIONS_DIRECTIVE ": %s\n", engine->applied->str);
    g_string_insert(text, strchr(text->str, '\n') + 1 - text->str, line);
    return g_string_free_to_bytes(text);
}
