// Holds what passes made to what they were given, by interpreting both.
#include "ir/fingerprint.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/trial.h"
#include "oracles/limitations/library_names.h"
#include "oracles/limitations/limitations.h"
#include "oracles/refinement/modules.h"
#include "oracles/result/compare.h"
#include "support/child.h"

// Inlining may drop a caller's deopt values, though no pass may change one. Where some are gone,
// the stack maps can only be held to what the optimized module says.
static void settle_deopt_values(struct trial *trial, const execution *optimized) {
    const GArray *left = optimized->behaviour.deopt;
    if (optimized->verdict != VERDICT_AGREE || !left || !left->len || left->len > DEOPT_LIMIT)
        trial->deopt_values = NULL;
    else if (trial->deopt_values && left->len != trial->deopt_values->len)
        trial->deopt_values = left;
}

static const char *difference_from_reference(const struct trial *trial, const execution *run) {
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(struct deopt_value));
    struct behaviour expected = trial->reference->behaviour, actual = run->behaviour;
    expected.deopt = trial->deopt_values ? (GArray *)trial->deopt_values : none;
    actual.deopt = trial->deopt_values ? actual.deopt : none;
    return behaviour_difference(&expected, &actual);
}

static void report_violation(const counterexample *example) {
    g_autoptr(GBytes) packed = counterexample_pack(example);
    child_report_put(FIELD_COUNTEREXAMPLE, g_bytes_get_data(packed, NULL),
                     g_bytes_get_size(packed));
}

static bool is_wrong(const struct trial *trial, const execution *run) {
    const bool is_undefined = run->verdict == VERDICT_UNDEFINED;
    if (!is_undefined && (run->verdict != VERDICT_AGREE || !difference_from_reference(trial, run)))
        return false;
    return !doubt_about_violation(trial->reference, run, is_undefined);
}

// One run that the optimized program may have, and the original may not; else NULL. A choice for
// undef and frozen poison that gives the right result proves nothing, but one that does not, does.
static execution *find_wrong_run(const struct trial *trial) {
    static const uint64_t choices[] = {0, UINT64_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        const struct run_options options = {
            .limits = trial->options->limits, .chooses = true, .choice = choices[i]};
        g_autoptr(execution) run = interpret(trial->module, &options);
        if (is_wrong(trial, run))
            return g_steal_pointer(&run);
        if (!run->has_chosen)
            break;
    }
    return NULL;
}

static void report_behaviour(struct trial *trial, const struct behaviour *actual) {
    trial->progress.optimized_ending = actual->ending;
    trial->progress.optimized_status = actual->status;
    child_report_put(FIELD_OPTIMIZED_OUTPUT, actual->output->str, actual->output->len);
    if (trial->deopt_values) {
        trial_put_deopt_values(FIELD_DEOPT, trial->deopt_values);
        trial_put_deopt_values(FIELD_OPTIMIZED_DEOPT, actual->deopt);
    }
}

static void report_wrong_run(struct trial *trial, const execution *run) {
    const bool is_undefined = run->verdict == VERDICT_UNDEFINED;
    g_autofree char *ending = ending_text(&trial->reference->behaviour);
    LLVMValueRef origin = run->origin ? run->origin : run->culprit;
    const counterexample example = {
        .violation = is_undefined ? VIOLATION_UNDEFINED : VIOLATION_OUTPUT,
        .function = (char[]){"main"},
        .arguments = (char *[]){NULL},
        .context = (char *[]){NULL},
        .source = g_strconcat("ends with ", ending, NULL),
        .target =
            is_undefined ? describe_undefined(run) : (char *)difference_from_reference(trial, run),
        .origin = is_undefined && origin ? ir_describe(origin) : NULL,
    };
    report_violation(&example);
    report_behaviour(trial, &run->behaviour);
}

// Blame asks this, and takes any undefined behaviour that the passes add for a sign.
static const char *note_optimized_verdict(struct trial *trial, const execution *optimized) {
    enum verdict verdict = optimized->verdict;
    const char *reason = optimized->reason;
    if (verdict == VERDICT_AGREE) {
        reason = difference_from_reference(trial, optimized);
        verdict = reason ? VERDICT_WRONG_CODE : VERDICT_AGREE;
    }
    if (verdict != VERDICT_AGREE && (trial->doubt || trial->obstacle)) {
        verdict = VERDICT_UNSUPPORTED;
        reason = trial->doubt ? trial->doubt : trial->obstacle;
    }
    trial->progress.optimized_verdict = verdict;
    if (verdict == VERDICT_WRONG_CODE && trial->options->last_stage == STAGE_OPTIMIZE)
        report_behaviour(trial, &optimized->behaviour);
    return reason;
}

// Returns whether it has reported a violation.
static bool judge_program(struct trial *trial, const char **reason) {
    const struct check_options *options = trial->options;
    const execution *open = NULL;
    if (options->interpret_optimized || trial->deopt_values ||
        options->last_stage == STAGE_OPTIMIZE) {
        open = trial->passes_ran
                   ? interpret(trial->module, &(struct run_options){.limits = options->limits})
                   : trial->reference;
        settle_deopt_values(trial, open);
    }
    const bool is_open = open && open->verdict == VERDICT_NONDETERMINISTIC;
    const bool is_right =
        open && open->verdict == VERDICT_AGREE && !difference_from_reference(trial, open);
    const execution *wrong = trial->passes_ran && !is_right && (options->refines || is_open) &&
                                     !trial->doubt && !trial->obstacle
                                 ? find_wrong_run(trial)
                                 : NULL;
    if (open)
        *reason = note_optimized_verdict(trial, is_open && wrong ? wrong : open);
    if (wrong && options->refines)
        report_wrong_run(trial, wrong);
    return wrong && options->refines;
}

static void judge_functions(struct trial *trial, LLVMModuleRef source) {
    g_autoptr(GArray) pairs = changed_namesakes(source, trial->module);
    const char *only = trial->options->function;
    for (unsigned i = pairs->len; i-- > 0;) {
        const char *name = ir_name(g_array_index(pairs, struct function_pair, i).source);
        if (g_str_equal(name, "main") || g_str_has_prefix(name, LIBRARY_PREFIX) ||
            (only && !g_str_equal(name, only)))
            g_array_remove_index(pairs, i);
    }
    const struct refinement_options options = {trial->options->inputs, module_uses_gc(source)};
    g_autoptr(refinements) all = refine_pairs(pairs, &options);
    trial->progress.refinement = all->counts;
    if (all->example)
        report_violation(all->example);
}

void trial_judge_passes(struct trial *trial, LLVMModuleRef source) {
    trial_hand_to(trial, ACTOR_DIVERGE);
    const uint64_t start = cpu_microseconds();
    const char *reason = NULL;
    if (trial->progress.defined && trial->passes_ran && trial->reference->widenable_points)
        trial_allow_widening(trial);
    if (trial->progress.defined && trial->places_polls)
        trial_allow_polls(trial);
    const bool is_refuted = trial->progress.defined && judge_program(trial, &reason);
    if (source && !is_refuted && !trial->may_lose_references && !trial->places_polls)
        judge_functions(trial, source);
    // This is the interpreter's time, and not that of the passes.
    const uint64_t spent = cpu_microseconds() - start;
    trial->progress.refinement_microseconds = spent;
    trial->stage_start += spent;
    if (trial->progress.defined && trial->options->last_stage == STAGE_OPTIMIZE)
        trial_decide(trial, trial->progress.optimized_verdict, reason);
}

static void require_comparable(struct trial *trial, LLVMModuleRef module, GBytes *text) {
    trial_give_up_if(trial, text_limitation(module, text));
    trial_give_up_if(trial, run_limitation(module));
    if (!g_str_equal(LLVMGetDataLayoutStr(module), LLVMGetDataLayoutStr(trial->module)))
        trial_give_up_if(trial, "the two modules have different data layouts");
}

static uint64_t fingerprint_of_sources(const GArray *pairs) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < pairs->len; i++)
        sum += function_fingerprint(g_array_index(pairs, struct function_pair, i).source);
    return sum;
}

// Those that the target has dropped, or that are local.
static void note_left_out(GString *notes, LLVMModuleRef source, const GArray *pairs) {
    unsigned next = 0;
    FOR_EACH_FUNCTION(function, source) {
        if (next < pairs->len &&
            g_array_index(pairs, struct function_pair, next).source == function)
            next++;
        else if (!LLVMIsDeclaration(function))
            g_string_append_printf(notes, "@%s: %s\n", ir_name(function),
                                   global_is_local(function)
                                       ? "it is local, so it is compared only where others call it"
                                       : "the second file does not define it for other modules");
    }
}

void trial_judge_pairs(struct trial *trial, LLVMModuleRef source, GBytes *source_text) {
    LLVMModuleRef target = trial->module;
    trial_enter(trial, STAGE_INTERPRET, ACTOR_DIVERGE);
    set_cpu_timer(0); // The number of inputs is the limit.
    require_comparable(trial, source, source_text);
    if (target != source)
        require_comparable(trial, target, trial->job->source);
    g_autoptr(GArray) pairs =
        target == source ? source_target_pairs(source) : namesakes(source, target);
    if (!pairs->len)
        trial_decide(trial, VERDICT_UNSUPPORTED,
                     "the two have no function in common that other modules can call");
    const uint64_t with_promises = fingerprint_of_sources(pairs);
    strip_unmodelled_metadata(source);
    strip_unmodelled_metadata(target);
    const bool promises_more = fingerprint_of_sources(pairs) != with_promises;

    // Whether a function's references are relocated is a matter of the passes that will follow.
    const struct refinement_options options = {trial->options->inputs,
                                               module_has_statepoints(source)};
    g_autoptr(refinements) all = refine_pairs(pairs, &options);
    trial->progress.refinement = all->counts;
    if (all->example && promises_more)
        trial_decide(trial, VERDICT_UNSUPPORTED,
                     g_strdup_printf("@%s differs on an input that may break the source's "
                                     "metadata, such as !tbaa, which is not modelled",
                                     all->example->function));
    if (all->example)
        report_violation(all->example);
    g_autoptr(GString) left_out = g_string_new(NULL);
    for (unsigned i = 1; i < all->gaps->len; i++)
        g_string_append_printf(left_out, "%s\n", (const char *)all->gaps->pdata[i]);
    if (target != source)
        note_left_out(left_out, source, pairs);
    child_report_put_text(FIELD_LEFT_OUT, left_out->str);
    trial_decide(trial, all->gap_verdict, all->gaps->len ? all->gaps->pdata[0] : NULL);
}
