#include "harness/import/driver/search.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "oracles/interpreter/trace.h"

enum {
    FEWEST_TRIALS = 12,
    MOST_TRIALS = 64,
    MOST_UNUSABLE_TRIALS = 12, // That were all unsupported or too long.
    WANTED_SETS = 5,
    MOST_SETS = 10,
};

// A feature is an edge, or one outcome of a comparison, which is all that branchless code has.
struct feature {
    LLVMValueRef instruction;
    unsigned outcome;
    bool reached;
};

struct search {
    driver_context *ctx;
    struct rng rng;
    GArray *slots;
    GArray *features;
    unsigned unreached; // Of the subject's own features.
    GHashTable *fingerprints;
    GArray *kept;   // Recipes that reached something new.
    GArray *spares; // Other defined ones, those with a printable result first.
    struct recipe ending;
    bool has_ending;
    unsigned failures[VERDICT_COUNT];
    char *reasons[VERDICT_COUNT];
};

void build_main(driver_context *ctx, const GPtrArray *sets) {
    LLVMValueRef main = ir_declare(ctx->module, "main", LLVMFunctionType(ctx->i32, NULL, 0, false));
    if (!LLVMIsDeclaration(main))
        function_delete_body(main);
    LLVMPositionBuilderAtEnd(ctx->builder,
                             LLVMAppendBasicBlockInContext(ctx->context, main, "entry"));
    for (unsigned i = 0; sets && i < sets->len; i++)
        ir_build_call(ctx->builder, ((const argument_set *)sets->pdata[i])->function, NULL, 0);
    LLVMBuildRet(ctx->builder, LLVMConstNull(ctx->i32));
}

enum outcome outcome_of(const argument_set *set, const execution *run) {
    if (!run->trace)
        return SET_FAILED;
    const struct value_facts *call = trace_facts(run->trace, set->call);
    if (call && call->count)
        return SET_RETURNED;
    if (set->threw && trace_block_count(run->trace, LLVMGetInstructionParent(set->threw)))
        return SET_THREW;
    return run->verdict == VERDICT_AGREE ? SET_ENDED_PROGRAM : SET_FAILED;
}

static void list_features(struct search *search) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(search->ctx->module);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i], function = ir_function_of(instruction);
        unsigned outcomes = LLVMIsATerminatorInst(instruction) ? LLVMGetNumSuccessors(instruction)
                            : LLVMIsACmpInst(instruction)      ? 2
                                                               : 0;
        if (outcomes < 2 || g_ptr_array_find(search->ctx->stubs, function, NULL))
            continue;
        for (unsigned outcome = 0; outcome < outcomes; outcome++)
            g_array_append_vals(search->features, &(struct feature){instruction, outcome, false},
                                1);
        if (function == search->ctx->subject)
            search->unreached += outcomes;
    }
}

static bool was_reached(const struct feature *feature, const struct trace *trace) {
    if (!LLVMIsACmpInst(feature->instruction))
        return trace_edge_count(trace, feature->instruction, feature->outcome) > 0;
    const struct value_facts *facts = trace_facts(trace, feature->instruction);
    return facts && !facts->ever_poison && !facts->ever_unfixed &&
           (feature->outcome ? facts->unsigned_max == 1 : facts->unsigned_min == 0);
}

static bool reaches_new(struct search *search, const struct trace *trace, bool record) {
    bool any = false;
    for (unsigned i = 0; i < search->features->len; i++) {
        struct feature *feature = &g_array_index(search->features, struct feature, i);
        if (feature->reached || !was_reached(feature, trace))
            continue;
        if (!record)
            return true;
        any = feature->reached = true;
        search->unreached -= ir_function_of(feature->instruction) == search->ctx->subject;
    }
    return any;
}

static unsigned draw_small_percent(struct search *search, unsigned trial) {
    static const unsigned levels[] = {100, 0, 50, 0, 90, 20};
    // Where little is defined, wild values are the likeliest cause.
    bool found_too_few = trial >= FEWEST_TRIALS && search->kept->len + search->spares->len < 2;
    return found_too_few && trial % 2 ? 100 : levels[trial % G_N_ELEMENTS(levels)];
}

// A fresh recipe or, later on, one that was kept with one input drawn again.
static struct recipe next_recipe(struct search *search, unsigned trial) {
    struct recipe recipe = {.has_long_arrays = trial >= FEWEST_TRIALS && trial % 4 == 1 &&
                                               !search->kept->len && !search->spares->len};
    if (trial >= FEWEST_TRIALS / 2 && search->kept->len && rng_percent(&search->rng, 60)) {
        recipe =
            g_array_index(search->kept, struct recipe, rng_below(&search->rng, search->kept->len));
        unsigned slot =
            g_array_index(search->slots, unsigned, rng_below(&search->rng, search->slots->len));
        recipe.slots[slot].seed = rng_next(&search->rng);
        recipe.slots[slot].small_percent = rng_below(&search->rng, 3) * 40;
    } else {
        for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
            recipe.slots[slot].seed = rng_next(&search->rng);
            recipe.slots[slot].small_percent = draw_small_percent(search, trial);
        }
    }
    recipe.catches =
        search->ctx->throws && !ir_attribute(search->ctx->subject, FUNCTION_INDEX, "nounwind");
    return recipe;
}

static void judge(struct search *search, struct recipe recipe, const argument_set *set,
                  const execution *run) {
    if (run->verdict != VERDICT_AGREE) {
        if (!search->failures[run->verdict]++)
            search->reasons[run->verdict] = g_strdup(run->reason);
        return;
    }
    enum outcome outcome = outcome_of(set, run);
    recipe.catches = outcome == SET_THREW;
    if (outcome == SET_ENDED_PROGRAM) {
        if (!search->has_ending && (!search->kept->len || reaches_new(search, run->trace, false))) {
            search->ending = recipe;
            search->has_ending = true;
        }
        return;
    }
    const struct value_facts *result = trace_facts(run->trace, set->call);
    bool printable = outcome == SET_THREW || !(result->ever_poison || result->ever_unfixed);
    // A set whose result cannot be shown does not settle the paths that it took.
    if (printable && search->kept->len < MOST_SETS && reaches_new(search, run->trace, true))
        g_array_append_val(search->kept, recipe);
    else if (printable)
        g_array_prepend_val(search->spares, recipe);
    else
        g_array_append_val(search->spares, recipe);
}

static void try_recipe(struct search *search, struct recipe recipe) {
    argument_set *set = argument_set_build(search->ctx, &recipe);
    if (g_hash_table_add(search->fingerprints, GSIZE_TO_POINTER(set->fingerprint))) {
        g_autoptr(GPtrArray) sets = g_ptr_array_new();
        g_ptr_array_add(sets, set);
        build_main(search->ctx, sets);
        g_autoptr(execution) run = driver_context_run(search->ctx);
        judge(search, recipe, set, run);
        build_main(search->ctx, NULL);
    }
    argument_set_delete(set);
}

static bool is_over(const struct search *search, unsigned trials) {
    unsigned defined = search->kept->len + search->spares->len;
    unsigned unusable = search->failures[VERDICT_UNSUPPORTED] + search->failures[VERDICT_TOO_LONG];
    if (!search->slots->len)
        return trials > 0;
    if (trials >= MOST_UNUSABLE_TRIALS && unusable == trials)
        return true;
    return trials >= MOST_TRIALS ||
           (trials >= FEWEST_TRIALS && defined >= WANTED_SETS && !search->unreached);
}

static void explain(struct search *search, struct refusal *refusal) {
    enum verdict commonest = VERDICT_UNDEFINED;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (search->failures[verdict] > search->failures[commonest])
            commonest = verdict;
    }
    *refusal = (struct refusal){commonest, g_steal_pointer(&search->reasons[commonest])};
}

GArray *search_recipes(driver_context *ctx, struct refusal *refusal) {
    g_autoptr(GArray) slots = slots_in_use(ctx);
    g_autoptr(GArray) features = g_array_new(false, false, sizeof(struct feature));
    g_autoptr(GArray) spares = g_array_new(false, false, sizeof(struct recipe));
    g_autoptr(GHashTable) fingerprints = g_hash_table_new(NULL, NULL);
    struct search search = {.ctx = ctx,
                            .rng = {g_str_hash(ir_name(ctx->subject))},
                            .slots = slots,
                            .features = features,
                            .fingerprints = fingerprints,
                            .kept = g_array_new(false, false, sizeof(struct recipe)),
                            .spares = spares};
    list_features(&search);
    for (unsigned trial = 0; !is_over(&search, trial); trial++)
        try_recipe(&search, next_recipe(&search, trial));

    if (search.kept->len < WANTED_SETS)
        g_array_append_vals(search.kept, spares->data,
                            MIN(spares->len, WANTED_SETS - search.kept->len));
    if (search.has_ending)
        g_array_append_val(search.kept, search.ending);
    if (!search.kept->len)
        explain(&search, refusal);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        g_free(search.reasons[verdict]);
    return search.kept;
}
