#include "harness/lane/batch.h"

#include "harness/lane/aimed.h"
#include "harness/lane/feedback.h"
#include "harness/lane/parents.h"
#include "harness/lane/shrink.h"
#include "ir/fingerprint.h"
#include "ir/instructions.h"
#include "ir/modules.h"
#include "ir/statepoints.h"
#include "mutators/lane/shapes/shapes.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/options.h"
#include "oracles/limitations/limitations.h"
#include "oracles/refinement/refinement.h"
#include "oracles/x86/intrinsics.h"
#include "support/child.h"
#include "support/rng.h"

enum {
    LEAST_MUTANTS = 12,
    GENERATED_FUNCTIONS = 64,
    BATCH_INSTRUCTIONS = 900,
    PASS_MICROSECONDS = 1000000, // Longer counts as a hang, until a check has had its say.
    JUDGING_MICROSECONDS = 5000000,
    INPUTS = 48,
    RARE_INPUTS = 120,
    RARE_TIMES = 3,
    FAMILIAR_TIMES = 30, // What has been seen n times as often is judged once in n.
    OWN_PASSES_PERCENT = 90,
    PASS_DRAWS = 4,
    EMITTING_PERCENT = 25, // Of drawn configurations, in a lane that is aimed.
    EMITTING_COST = 3,     // Such a batch is so many times smaller.
    FED_BACK_PERCENT = 8,
};

void batch_charge(struct batch *batch, uint64_t *account) {
    const uint64_t now = cpu_microseconds();
    *account += now - batch->last_charge;
    batch->last_charge = now;
}

static void name_suspect(struct batch *batch, LLVMModuleRef module) {
    g_autofree ir_case *whole = g_new0(ir_case, 1);
    *whole = (ir_case){.module = module, .header = batch->header};
    g_autoptr(GBytes) text = case_print(whole);
    const size_t size = g_bytes_get_size(text);
    batch->journal->suspect_size = size <= SUSPECT_BYTES ? size : 0;
    memcpy(batch->journal->suspect, g_bytes_get_data(text, NULL), batch->journal->suspect_size);
}

bool batch_run_passes(struct batch *batch, LLVMModuleRef module) {
    struct session *session = batch->session;
    if (batch->is_traced)
        name_suspect(batch, module);
    compiler_adopt(&session->compiler, module);
    batch_charge(batch, &batch->journal->counts.mutate_microseconds);
    set_cpu_timer(PASS_MICROSECONDS);
    batch->journal->in_passes = true;
    LLVMContextSetDiscardValueNames(session->context, true);
    coverage *probes = session->options->probes;
    if (session->watches)
        coverage_take_watched(probes);
    const bool ran = !*batch->pipeline ||
                     compiler_run_passes(&session->compiler, module, batch->pipeline, false, NULL);
    LLVMMemoryBufferRef assembly =
        ran && batch->emits ? compiler_emit(&session->compiler, module, LLVMAssemblyFile, NULL)
                            : NULL;
    g_clear_pointer(&batch->assembly, g_bytes_unref);
    batch->assembly = assembly ? buffer_bytes(assembly) : NULL;
    batch->has_reached = session->watches && coverage_take_watched(probes);
    LLVMContextSetDiscardValueNames(session->context, false);
    if (ran && session->options->on_optimized)
        session->options->on_optimized(module, session->options->context);
    batch->journal->in_passes = false;
    set_cpu_timer(JUDGING_MICROSECONDS);
    batch_charge(batch, &batch->journal->counts.optimize_microseconds);
    return ran;
}

// NULL where the pipeline does not parse.
static LLVMModuleRef optimized_copy(struct batch *batch) {
    LLVMModuleRef target = module_clone(batch->source);
    observe_blocks(batch, target);
    const bool ran = batch_run_passes(batch, target);
    observe_blocks(batch, NULL);
    if (!ran)
        g_clear_pointer(&target, LLVMDisposeModule);
    return target;
}

LLVMValueRef namesake(LLVMModuleRef module, LLVMValueRef function) {
    LLVMValueRef found = module ? LLVMGetNamedFunction(module, ir_name(function)) : NULL;
    return found && !LLVMIsDeclaration(found) ? found : NULL;
}

static void report_failure(struct batch *batch, LLVMValueRef function, struct wrong_change found,
                           bool is_shrunk) {
    const struct failure_keys keys = {hash_with(found.violation, found.change),
                                      hash_with(found.violation, g_str_hash(batch->pipeline)),
                                      batch->plan->root, is_shrunk};
    const enum admission admission = journal_admit(batch->journal, keys);
    if (admission == REFUSED)
        return;
    g_autoptr(GBytes) text = subject_case(function, &batch->header.config);
    journal_add(batch->journal, admission == ADMITTED_AS_NEW ? RECORD_NEW_SUSPECT : RECORD_SUSPECT,
                text, NULL);
}

// An aimed lane does not shrink: what is left could be a bug that the baseline has too.
static void report_violation(struct batch *batch, LLVMValueRef function,
                             struct wrong_change found) {
    struct journal *journal = batch->journal;
    if (batch->session->options->aim || batch->is_traced) {
        report_failure(batch, function, found, false);
        return;
    }
    if (!journal_may_shrink(journal, hash_with(found.violation, found.change), batch->plan->root))
        return;
    const uint64_t start = cpu_microseconds();
    LLVMModuleRef smallest = shrink_failure(batch, function, &found);
    report_failure(batch, LLVMGetNamedFunction(smallest, SUBJECT), found, true);
    LLVMDisposeModule(smallest);
    journal->shrinking_credit -= (int64_t)(cpu_microseconds() - start);
}

static void count_failure(struct batch *batch) {
    batch->outcome->failures++;
    batch->journal->counts.failures++;
}

bool is_broken(LLVMValueRef function) {
    return LLVMVerifyFunction(function, LLVMReturnStatusAction);
}

static unsigned count_rewrites(struct batch *batch, const struct outline *outline,
                               const struct outline *other, uint64_t key) {
    unsigned fewest = UINT16_MAX;
    for (unsigned i = 0; i < outline->count; i++) {
        if (!outline_lacks(other, outline, i))
            continue;
        uint16_t *count = &batch->journal->forms[hash_with(key, outline->forms[i]) % SEEN_SLOTS];
        fewest = MIN(fewest, *count);
        *count += *count < UINT16_MAX;
    }
    return fewest;
}

// Most changes are rewrites that have been judged thousands of times. A change gets inputs by the
// rarest instruction that it has taken or given, and often none.
static unsigned inputs_for_change(struct batch *batch, const struct outline *before,
                                  const struct outline *after, bool is_new) {
    if (batch->session->options->aim)
        return is_new || batch->plan->is_check ? SUSPECT_INPUTS : RARE_INPUTS;
    const uint64_t key = hash_with(0, g_str_hash(batch->pipeline));
    const unsigned taken = count_rewrites(batch, before, after, key);
    const unsigned given = count_rewrites(batch, after, before, ~key);
    const unsigned seen = MIN(taken, given) == UINT16_MAX ? RARE_TIMES : MIN(taken, given);
    if (seen < RARE_TIMES)
        return RARE_INPUTS;
    return is_new || batch->is_traced ||
                   rng_below(&batch->rng, MIN(seen, 20 * FAMILIAR_TIMES)) < FAMILIAR_TIMES
               ? INPUTS
               : 0;
}

bool batch_judge(struct batch *batch, struct mutant *mutant, LLVMValueRef target, bool verifies) {
    struct lane_counts *counts = &batch->journal->counts;
    LLVMValueRef source = mutant->function;
    mutant->may_breed = target != NULL;
    if (target && !verifies && is_broken(target)) {
        mutant->may_breed = false;
        count_failure(batch);
        report_failure(batch, source, (struct wrong_change){0, g_str_hash(batch->pipeline)}, false);
    }
    if (!mutant->may_breed || function_fingerprint(source) == function_fingerprint(target))
        return false;
    counts->changed++;
    batch->outcome->changed++;
    struct outline before, after;
    outline_function(&before, source);
    outline_function(&after, target);
    const uint64_t change = outline_change(&before, &after);
    const bool is_new = !journal_has_seen(batch->journal->changes, change);
    const unsigned inputs = inputs_for_change(batch, &before, &after, is_new || mutant->blocks);
    mutant->may_breed = before.count <= PARENT_INSTRUCTIONS;
    if (!inputs)
        return false;
    const struct refinement_options options = {inputs, LLVMGetGC(source) != NULL};
    g_autoptr(refinement) result = refine_function(source, target, &options);
    counts->inputs += result->tried;
    counts->compared += result->compared > 0 || result->example;
    if (result->example) {
        count_failure(batch);
        report_violation(batch, source,
                         (struct wrong_change){violation_hash(result->example), change});
    }
    mutant->may_breed &= result->verdict == VERDICT_AGREE;
    return is_new && mutant->may_breed;
}

static void set_passes(struct batch *batch, const char *passes) {
    struct config *config = &batch->header.config;
    if (passes)
        config_set(config, "passes", passes, NULL);
    batch->header.has_config = true;
    const struct config run = config_as_run(config);
    g_free(batch->pipeline);
    batch->pipeline = case_pipeline(batch->source, &run);
    batch->emits = batch->session->options->aim && g_str_equal(config->passes, "none");
}

static bool draws_code_generator(struct batch *batch) {
    const struct lane_aim *aim = batch->session->options->aim;
    return aim && !aim->is_wide && rng_percent(&batch->rng, EMITTING_PERCENT);
}

// Settles the passes, and returns what they make of the parent. Drawn ones that leave it as it is
// are drawn again, a few times.
static LLVMModuleRef choose_passes(struct batch *batch, lane_mutator *mutator) {
    const char *fixed = batch->session->options->passes;
    if (fixed || (batch->header.has_config && (batch->session->options->keeps_passes ||
                                               rng_percent(&batch->rng, OWN_PASSES_PERCENT)))) {
        set_passes(batch, fixed);
        return optimized_copy(batch);
    }
    LLVMValueRef parent = LLVMGetNamedFunction(batch->source, SUBJECT);
    for (unsigned draws = 1;; draws++) {
        const bool emits = draws_code_generator(batch);
        g_autofree char *passes = emits ? g_strdup("none") : lane_passes(mutator);
        set_passes(batch, passes);
        LLVMModuleRef target = optimized_copy(batch);
        LLVMValueRef optimized = namesake(target, parent);
        if (draws == PASS_DRAWS || emits || batch->has_reached || !optimized ||
            is_broken(optimized) || function_fingerprint(parent) != function_fingerprint(optimized))
            return target;
        LLVMDisposeModule(target);
    }
}

static LLVMValueRef parse_subject(struct batch *batch, GBytes *text, LLVMModuleRef *module) {
    *module = text ? module_parse(batch->session->context, "parent", text, NULL) : NULL;
    LLVMValueRef subject = *module ? LLVMGetNamedFunction(*module, SUBJECT) : NULL;
    return subject && !LLVMIsDeclaration(subject) && module_verify(*module, NULL) ? subject : NULL;
}

// Names only make copying slower.
static void drop_names(LLVMValueRef function) {
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        LLVMSetValueName2(it, "", 0);
    FOR_EACH_BLOCK(block, function) {
        LLVMSetValueName2(LLVMBasicBlockAsValue(block), "", 0);
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (*ir_name(instruction))
                LLVMSetValueName2(instruction, "", 0);
        }
    }
}

static bool is_repeat(struct batch *batch, LLVMValueRef function, uint64_t passes) {
    struct outline outline;
    outline_function(&outline, function);
    // The traced ones were all noted before the crash.
    const bool seen =
        !batch->is_traced && journal_has_seen(batch->journal->mutants, outline.hash ^ passes);
    batch->journal->counts.repeats += seen;
    batch->outcome->repeats += seen;
    return seen;
}

static void drop_invalid_mutants(struct batch *batch) {
    unsigned kept = 0;
    for (unsigned i = 0; i < batch->count; i++) {
        if (is_broken(batch->mutants[i].function))
            LLVMDeleteFunction(batch->mutants[i].function);
        else
            batch->mutants[kept++] = batch->mutants[i];
    }
    batch->journal->counts.invalid += batch->count - kept;
    batch->count = kept;
}

static void add_mutants(struct batch *batch, lane_mutator *mutator, LLVMValueRef parent) {
    const bool is_bare = batch->session->options->is_bare;
    const uint64_t passes = hash_with(0, g_str_hash(batch->pipeline));
    const unsigned size =
        module_instruction_count(batch->source) * (batch->emits ? EMITTING_COST : 1);
    const unsigned wanted =
        batch->plan->is_check ? 1 : CLAMP(BATCH_INSTRUCTIONS / size, LEAST_MUTANTS, MOST_MUTANTS);
    if (!is_repeat(batch, parent, passes) || batch->plan->is_check)
        batch->mutants[batch->count++].function = parent;
    for (unsigned i = 1; i < wanted; i++) {
        const char name[] = {'m', '.', 'a' + i / 26, 'a' + i % 26, '\0'};
        LLVMValueRef mutant = (is_bare ? lane_copy : lane_mutant)(mutator, name);
        if (mutant && !is_bare && is_repeat(batch, mutant, passes))
            LLVMDeleteFunction(mutant);
        else if (mutant)
            batch->mutants[batch->count++].function = mutant;
    }
    if (!is_bare && !module_verify(batch->source, NULL))
        drop_invalid_mutants(batch);
}

// What passes make is nearer to what later passes look for.
static void feed_back(struct batch *batch, LLVMModuleRef *target) {
    LLVMValueRef optimized = namesake(*target, LLVMGetNamedFunction(batch->source, SUBJECT));
    if (!optimized || module_instruction_count(*target) > PARENT_INSTRUCTIONS ||
        !module_verify(*target, NULL))
        return;
    LLVMDisposeModule(batch->source);
    batch->source = *target;
    set_passes(batch, NULL);
    *target = optimized_copy(batch);
}

static bool generate_functions(struct batch *batch) {
    const struct plan *plan = batch->plan;
    const struct lane_options *options = batch->session->options;
    if (!source_header("parent", plan->parent, &batch->header, NULL) ||
        !(batch->source = module_parse(batch->session->context, "parent", plan->parent, NULL)))
        return false;
    const bool emits = draws_code_generator(batch);
    g_autofree char *passes = emits ? g_strdup("none") : shape_passes(plan->shape, &batch->rng);
    set_passes(batch, options->passes ? options->passes : passes);
    g_autoptr(lane_mutator) mutator = lane_mutator_new(batch->source, NULL, rng_next(&batch->rng));
    while (batch->count < (batch->emits ? LEAST_MUTANTS : GENERATED_FUNCTIONS)) {
        const unsigned i = batch->count++;
        const char name[] = {'m', '.', 'a' + i / 26, 'a' + i % 26, '\0'};
        batch->mutants[i].function = shape_function(mutator, plan->shape, name);
    }
    if (!module_verify(batch->source, NULL))
        drop_invalid_mutants(batch);
    return true;
}

static bool make_mutants(struct batch *batch) {
    const struct plan *plan = batch->plan;
    if (!source_header("parent", plan->parent, &batch->header, NULL) ||
        !parse_subject(batch, plan->parent, &batch->source))
        return false;
    drop_names(LLVMGetNamedFunction(batch->source, SUBJECT));
    LLVMModuleRef target;
    {
        g_autoptr(lane_mutator) chooser =
            lane_mutator_new(batch->source, NULL, rng_next(&batch->rng));
        target = choose_passes(batch, chooser);
    }
    batch->outcome->reaches = batch->has_reached;
    report_blocks(batch);
    if (rng_percent(&batch->rng, FED_BACK_PERCENT) && !batch->session->options->is_bare &&
        !batch->emits && !plan->is_check)
        feed_back(batch, &target);
    if (!target)
        return false;
    LLVMValueRef parent = LLVMGetNamedFunction(batch->source, SUBJECT);
    LLVMValueRef optimized = batch->emits ? NULL : namesake(target, parent);
    g_autoptr(lane_mutator) mutator = lane_mutator_new(
        batch->source, parse_subject(batch, plan->donor, &batch->donor), rng_next(&batch->rng));
    lane_mutator_aim(mutator, parent, optimized && !is_broken(optimized) ? optimized : NULL);
    LLVMDisposeModule(target);
    lane_mutator_deepen(mutator, plan->extra_depth);
    add_mutants(batch, mutator, parent);
    return true;
}

static void judge_all(struct batch *batch, LLVMModuleRef target) {
    const bool verifies = module_verify(target, NULL);
    struct mutant *novel = NULL;
    for (unsigned i = 0, seen = 0; i < batch->count; i++) {
        struct mutant *mutant = &batch->mutants[i];
        if (batch_judge(batch, mutant, namesake(target, mutant->function), verifies) &&
            rng_below(&batch->rng, ++seen) == 0)
            novel = mutant;
    }
    batch_charge(batch, &batch->journal->counts.interpret_microseconds);
    if (batch->session->options->feedback)
        keep_parents(batch, novel);
}

static struct batch *batch_start(struct session *session, const struct plan *plan, bool is_traced) {
    struct batch *batch = g_new0(struct batch, 1);
    batch->session = session;
    batch->journal = session->journal;
    batch->plan = plan;
    batch->outcome = &session->journal->outcomes[session->journal->plan];
    batch->rng.state = plan->seed;
    batch->is_traced = is_traced;
    batch->last_charge = cpu_microseconds();
    set_cpu_timer(JUDGING_MICROSECONDS);
    batch->outcome->is_useless = !(plan->shape < 0 ? make_mutants : generate_functions)(batch);
    return batch;
}

static void batch_finish(struct batch *batch) {
    for (unsigned i = 0; i < batch->count; i++)
        g_clear_pointer(&batch->mutants[i].blocks, g_array_unref);
    g_clear_pointer(&batch->source, LLVMDisposeModule);
    g_clear_pointer(&batch->donor, LLVMDisposeModule);
    report_blocks(batch);
    batch_charge(batch, &batch->journal->counts.mutate_microseconds);
    g_clear_pointer(&batch->assembly, g_bytes_unref);
    g_free(batch->pipeline);
    g_free(batch);
}

void run_batch(struct session *session, const struct plan *plan) {
    const uint64_t start = cpu_microseconds() + session->journal->counts.baseline_microseconds;
    struct batch *batch = batch_start(session, plan, false);
    struct outcome *outcome = batch->outcome;
    if (session->options->is_bare && batch->count && batch_run_passes(batch, batch->source))
        session->journal->counts.mutants += batch->count;
    const struct compiler *compiler = &session->compiler;
    g_autofree char *lacking =
        batch->emits ? x86_lacking_features(batch->source, compiler->cpu, compiler->features->str)
                     : NULL;
    const bool can_run = batch->count && !session->options->is_bare && !lacking &&
                         !(batch->emits && codegen_limitation(batch->source));
    LLVMModuleRef target = can_run ? optimized_copy(batch) : NULL;
    if (target) {
        session->journal->counts.mutants += batch->count;
        outcome->mutants += batch->count;
        (session->options->aim ? judge_against_baseline : judge_all)(batch, target);
        LLVMDisposeModule(target);
    }
    batch_finish(batch);
    outcome->microseconds =
        cpu_microseconds() + session->journal->counts.baseline_microseconds - start;
    journal_earn(session->journal, outcome->microseconds);
}

void trace_batch(struct session *session, const struct plan *plan, unsigned first) {
    struct batch *batch = batch_start(session, plan, true);
    for (unsigned i = first; i < batch->count; i++) {
        session->journal->position = i + 1;
        struct mutant *mutant = &batch->mutants[i];
        LLVMModuleRef alone = subject_module(mutant->function);
        session->journal->counts.mutants++;
        if (batch_run_passes(batch, alone) && !batch->emits)
            batch_judge(batch, mutant, LLVMGetNamedFunction(alone, SUBJECT), false);
        LLVMDisposeModule(alone);
    }
    if (first == 0 && batch->count) {
        session->journal->position = MOST_MUTANTS;
        batch_run_passes(batch, batch->source);
    }
    batch_finish(batch);
}
