// Runs a case's passes.
#include "ir/case/case.h"
#include "ir/case/pipeline.h"
#include "ir/managed/deopt.h"
#include "ir/managed/polls.h"
#include "ir/modules.h"
#include "ir/statepoints.h"
#include "oracles/check/effort.h"
#include "oracles/check/trial.h"
#include "oracles/limitations/library_names.h"
#include "oracles/limitations/limitations.h"

#include <xxhash.h>

void trial_weigh(struct trial *trial) {
    const struct effort effort = effort_to_compile(trial->module, trial->config.flags);
    trial->progress.allowances = effort.allowances;
    trial->progress.oversized = effort.oversized;
}

static void start_compiler(struct trial *trial) {
    g_autoptr(GString) own = g_string_new(NULL);
    if (trial->options->verify_machine_code)
        g_string_append(own, " -verify-machineinstrs");
    if (trial->options->bisect_limit >= 0)
        g_string_append_printf(own, " -opt-bisect-limit=%d", trial->options->bisect_limit);
    GError *error = NULL;
    if (!compiler_start(&trial->compiler, &trial->config, own->str, &error))
        trial_decide(trial, VERDICT_INVALID_INPUT, error->message);
    trial_give_up_if(trial, trial->compiler.refusal);
    trial->compiler.logs_passes = trial->options->logs_passes;
    compiler_adopt(&trial->compiler, trial->module);
}

static void run_passes(struct trial *trial, const char *passes) {
    const bool rewrites = strcmp(passes, REWRITE_STATEPOINTS) == 0;
    if (rewrites) {
        // A reference that the pass cannot track is also why the interpreter may find it stale.
        const char *limitation = rewrite_limitation(trial->module);
        if (limitation)
            trial_decide(trial, VERDICT_UNSUPPORTED, limitation);
        const char *hazard = trial->passes_ran ? rewrite_hazard(trial->module) : NULL;
        trial->may_lose_references |= hazard != NULL;
        trial->doubt = trial->doubt ? trial->doubt : hazard;
    } else if (module_uses_gc(trial->module) || trial->reference->collections) {
        const char *hazard = optimizing_hazard(trial->module);
        trial->may_lose_references |= hazard != NULL;
        trial->doubt = trial->doubt || !trial->reference->collections ? trial->doubt : hazard;
    }
    GError *error = NULL;
    if (!compiler_run_passes(&trial->compiler, trial->module, passes,
                             rewrites && trial->options->bisect_limit >= 0, &error))
        trial_decide(trial, VERDICT_INVALID_INPUT, error->message);
    trial->passes_ran = true;
    if (!module_verify(trial->module, &error)) {
        const char *limitation =
            trial->foreign_part ? trial->foreign_part : repetition_limitation(trial->module);
        if (limitation)
            trial_decide(trial, VERDICT_UNSUPPORTED, limitation);
        child_report_put_text(FIELD_MESSAGE, error->message);
        child_report_put_text(FIELD_PASS, strpbrk(passes, ",(<") ? NULL : passes);
        trial_decide(trial, VERDICT_INVALID_OUTPUT, NULL);
    }
}

// The pass that rewrites statepoints runs by itself, so that its input can be looked at.
static void run_pipeline(struct trial *trial) {
    const char *passes = trial->config.passes;
    const bool rewrites_last = !strstr(passes, REWRITE_STATEPOINTS) &&
                               module_uses_gc(trial->module) &&
                               !module_has_statepoints(trial->module);
    g_autoptr(GPtrArray) pipeline = pipeline_parse(passes);
    if (!pipeline) // LLVM words the error.
        run_passes(trial, passes);
    g_auto(GStrv) pieces = pipeline ? pipeline_split_at(pipeline, REWRITE_STATEPOINTS) : NULL;
    for (char **piece = pieces; piece && *piece; piece++)
        run_passes(trial, *piece);
    if (rewrites_last)
        run_passes(trial, REWRITE_STATEPOINTS);
}

void trial_lower_guards(struct trial *trial) {
    GError *error = NULL;
    if (module_has_guards(trial->module) &&
        !compiler_run_passes(&trial->compiler, trial->module, LOWER_GUARDS,
                             trial->options->bisect_limit >= 0, &error))
        trial_decide(trial, VERDICT_UNSUPPORTED, error->message);
}

static bool runs_functions_alone(const struct trial *trial) {
    g_autofree char *passes = case_pipeline(trial->module, &trial->config);
    return trial->options->refines && trial->options->inputs && *passes && !trial->obstacle &&
           !trial->overlooked;
}

static uint64_t hash_of_text(LLVMModuleRef module) {
    char *text = LLVMPrintModuleToString(module);
    const uint64_t hash = XXH3_64bits(text, strlen(text));
    LLVMDisposeMessage(text);
    return hash;
}

void trial_optimize(struct trial *trial) {
    trial->obstacle = run_limitation(trial->module);
    const bool keeps_source = runs_functions_alone(trial);
    if (keeps_source)
        learn_library_names(trial->module);
    trial_weigh(trial);
    trial_enter(trial, STAGE_OPTIMIZE, ACTOR_LLVM);
    start_compiler(trial);
    // Passes may fail on what x86-64 lacks, but what they make of it can still be judged.
    trial->foreign_part = codegen_limitation(trial->module);
    trial->progress.oversized |= trial->foreign_part != NULL;
    trial_give_up_if(trial, keeps_source ? NULL : trial->foreign_part);
    trial_give_up_if(trial, input_limitation(trial->module));
    if (strstr(trial->config.passes, PLACE_SAFEPOINTS))
        trial_expect_polls(trial);
    const bool may_widen = trial->progress.defined && trial->reference->widenable_points;
    trial->original = keeps_source || may_widen ? module_clone(trial->module) : NULL;
    const uint64_t before = trial->options->notes_changes ? hash_of_text(trial->module) : 0;
    if (trial->foreign_part) {
        child_report_put_text(FIELD_EXCUSE, trial->foreign_part);
        trial_send_progress(trial);
    }
    run_pipeline(trial);
    trial->progress.is_unchanged =
        trial->options->notes_changes && trial->passes_ran && before == hash_of_text(trial->module);
    if (trial->options->on_optimized)
        trial->options->on_optimized(trial->module, trial->options->context);
    if (trial->options->keep_optimized) {
        char *text = LLVMPrintModuleToString(trial->module);
        child_report_put_text(FIELD_OPTIMIZED, text);
        LLVMDisposeMessage(text);
    }
    trial_judge_passes(trial, keeps_source ? trial->original : NULL);
}
