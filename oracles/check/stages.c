#include "oracles/check/stages.h"

#include "ir/case/case.h"
#include "ir/case/pipeline.h"
#include "ir/statepoints.h"
#include "oracles/check/child_report.h"
#include "oracles/check/compiler.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/effort.h"
#include "oracles/check/options.h"
#include "oracles/check/sandbox.h"
#include "oracles/limitations/limitations.h"
#include "oracles/result/compare.h"
#include "oracles/x86/intrinsics.h"
#include "support/child.h"

#include <errno.h>
#include <unistd.h>

// Compiled code gets run_ms, and this many times what the interpreter took. The real unwinder
// is far slower than the interpreter's.
enum { RUN_FACTOR = 10, UNWINDING_RUN_FACTOR = 300 };

struct trial {
    const struct job *job;
    const struct check_options *options;
    struct config config;
    struct progress progress;
    uint64_t stage_start;
    LLVMModuleRef module;
    struct compiler compiler;
    execution *reference;
    bool passes_ran;
    const char *doubt;          // Why a difference in behaviour would be no finding.
    const char *obstacle;       // Why the compiled code cannot be compared at all.
    const GArray *deopt_values; // To compare; NULL for none.
};

static void send_progress(const struct trial *trial) {
    child_report_put(FIELD_PROGRESS, &trial->progress, sizeof trial->progress);
}

static void close_stage(struct trial *trial) {
    const uint64_t now = cpu_microseconds();
    trial->progress.microseconds[trial->progress.stage] += now - trial->stage_start;
    trial->stage_start = now;
}

static void hand_to(struct trial *trial, enum actor actor) {
    trial->progress.actor = actor;
    send_progress(trial);
    const uint64_t compile_time = trial->options->compile_ms * UINT64_C(1000);
    set_cpu_timer(actor == ACTOR_LLVM ? compile_time * MAX(trial->progress.allowances, 1)
                                      : compile_time + trial->options->limits.steps);
}

static _Noreturn void decide(struct trial *trial, enum verdict verdict, const char *reason) {
    close_stage(trial);
    trial->progress.verdict = verdict;
    trial->progress.decided = true;
    child_report_put_text(FIELD_REASON, reason);
    send_progress(trial);
    _exit(EXIT_SUCCESS);
}

static _Noreturn void decide_as_interpreted(struct trial *trial) {
    if (!trial->reference)
        decide(trial, VERDICT_AGREE, NULL);
    decide(trial, trial->reference->verdict, trial->reference->reason);
}

// What is wrong with the program itself says more than what cannot be done with it.
static void give_up_if(struct trial *trial, const char *reason) {
    if (!reason)
        return;
    if (trial->reference && !trial->progress.defined &&
        trial->reference->verdict != VERDICT_UNSUPPORTED)
        decide_as_interpreted(trial);
    decide(trial, VERDICT_UNSUPPORTED, reason);
}

static void enter(struct trial *trial, enum stage stage, enum actor actor) {
    if (stage > trial->options->last_stage)
        decide_as_interpreted(trial);
    close_stage(trial);
    trial->progress.stage = stage;
    hand_to(trial, actor);
    if (trial->options->on_stage)
        trial->options->on_stage(stage, trial->module, trial->options->context);
}

static void parse(struct trial *trial) {
    trial->progress.allowances = 1 + (g_bytes_get_size(trial->job->source) >> 22);
    enter(trial, STAGE_PARSE, ACTOR_LLVM);
    LLVMContextRef context = LLVMContextCreate();
    crash_handler_diagnostics(context);
    GError *error = NULL;
    trial->module = module_parse(context, trial->job->name, trial->job->source, &error);
    if (trial->module)
        return;
    // Newer parsers take over some of the verifier's checks of intrinsics.
    const char *cause = error->message + strlen(trial->job->name);
    if (trial->job->expectation == EXPECT_REJECT && strstr(cause, "intrinsic"))
        decide(trial, VERDICT_AGREE, NULL);
    decide(trial, VERDICT_INVALID_INPUT, error->message);
}

// The parent words the reason from the verifier's message.
static void verify(struct trial *trial) {
    enter(trial, STAGE_VERIFY, ACTOR_LLVM);
    GError *error = NULL;
    const enum verifier_expectation expectation = trial->job->expectation;
    // A wanted refusal needs no words, and printing a broken gc.relocate reads out of bounds.
    const bool valid = module_verify(trial->module, expectation == EXPECT_REJECT ? NULL : &error);
    if (expectation != EXPECT_NOTHING && valid == (expectation == EXPECT_ACCEPT))
        decide(trial, VERDICT_AGREE, NULL);
    if (error)
        child_report_put_text(FIELD_MESSAGE, error->message);
    if (expectation != EXPECT_NOTHING)
        decide(trial, VERDICT_VERIFIER_MISMATCH, NULL);
    if (!valid)
        decide(trial, VERDICT_INVALID_INPUT, NULL);
}

static execution *interpret_module(const struct trial *trial, enum frozen_bits frozen) {
    return interpret(trial->module,
                     &(struct run_options){.limits = trial->options->limits, .frozen = frozen});
}

static void put_deopt_values(enum field field, const GArray *values) {
    child_report_put(field, values->data, values->len * sizeof(struct deopt_value));
}

static void run_reference(struct trial *trial) {
    struct progress *progress = &trial->progress;
    progress->instructions = module_instruction_count(trial->module);
    enter(trial, STAGE_INTERPRET, ACTOR_DIVERGE);
    give_up_if(trial, target_limitation(trial->module));
    strip_unmodelled_metadata(trial->module);
    execution *run = trial->reference = interpret_module(trial, FROZEN_OPEN);
    const char *overlooked = text_limitation(trial->module, trial->job->source);
    if (overlooked) {
        run->verdict = VERDICT_UNSUPPORTED;
        g_free(run->reason);
        run->reason = g_strdup(overlooked);
    }
    trial->doubt = run->doubt;
    progress->defined = run->verdict == VERDICT_AGREE;
    progress->ending = run->behaviour.ending;
    progress->status = run->behaviour.status;
    progress->families = run->families;
    progress->steps = run->steps;
    if (run->behaviour.output)
        child_report_put(FIELD_OUTPUT, run->behaviour.output->str, run->behaviour.output->len);
    if (!progress->defined && trial->options->only_if_defined)
        decide_as_interpreted(trial);
    if (progress->defined && run->behaviour.deopt && run->behaviour.deopt->len &&
        run->behaviour.deopt->len <= DEOPT_LIMIT && deopt_operands_are_reported(trial->module))
        trial->deopt_values = run->behaviour.deopt;
}

static void weigh(struct trial *trial) {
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
        decide(trial, VERDICT_INVALID_INPUT, error->message);
    give_up_if(trial, trial->compiler.refusal);
    compiler_adopt(&trial->compiler, trial->module);
}

static void require_support(struct trial *trial) {
    give_up_if(trial, codegen_limitation(trial->module));
    const struct compiler *compiler = &trial->compiler;
    g_autofree char *lacking =
        x86_lacking_features(trial->module, compiler->cpu, compiler->features->str);
    if (lacking)
        give_up_if(trial, g_strconcat("the module's x86 intrinsics need features=", lacking, NULL));
}

static void run_passes(struct trial *trial, const char *passes) {
    const bool rewrites = strcmp(passes, REWRITE_STATEPOINTS) == 0;
    if (rewrites) {
        // A reference that the pass cannot track is also why the interpreter may find it stale.
        const char *limitation = rewrite_limitation(trial->module);
        if (limitation)
            decide(trial, VERDICT_UNSUPPORTED, limitation);
        if (trial->passes_ran && !trial->doubt)
            trial->doubt = rewrite_hazard(trial->module);
    } else if (!trial->doubt && trial->reference && trial->reference->collections) {
        trial->doubt = optimizing_hazard(trial->module);
    }
    GError *error = NULL;
    if (!compiler_run_passes(&trial->compiler, trial->module, passes,
                             rewrites && trial->options->bisect_limit >= 0, &error))
        decide(trial, VERDICT_INVALID_INPUT, error->message);
    trial->passes_ran = true;
    if (!module_verify(trial->module, &error)) {
        const char *limitation = repetition_limitation(trial->module);
        if (limitation)
            decide(trial, VERDICT_UNSUPPORTED, limitation);
        child_report_put_text(FIELD_MESSAGE, error->message);
        child_report_put_text(FIELD_PASS, strpbrk(passes, ",(<") ? NULL : passes);
        decide(trial, VERDICT_INVALID_OUTPUT, NULL);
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

// Passes may branch on frozen poison only where every value gives the program's result. So one
// value that does not proves them wrong, and one that does proves nothing.
static const execution *refute_by_choice(const struct trial *trial, const execution *open) {
    for (enum frozen_bits frozen = FROZEN_ZEROS; frozen <= FROZEN_ONES; frozen++) {
        execution *run = interpret_module(trial, frozen);
        if (run->verdict == VERDICT_UNDEFINED ||
            (run->verdict == VERDICT_AGREE && difference_from_reference(trial, run)))
            return run;
        execution_free(run);
    }
    return open;
}

static void interpret_optimized(struct trial *trial) {
    hand_to(trial, ACTOR_DIVERGE);
    const execution *optimized =
        trial->passes_ran ? interpret_module(trial, FROZEN_OPEN) : trial->reference;
    settle_deopt_values(trial, optimized);
    if (optimized->verdict == VERDICT_NONDETERMINISTIC)
        optimized = refute_by_choice(trial, optimized);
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
    if (trial->options->last_stage != STAGE_OPTIMIZE)
        return;
    if (verdict == VERDICT_WRONG_CODE) {
        const struct behaviour *actual = &optimized->behaviour;
        trial->progress.optimized_ending = actual->ending;
        trial->progress.optimized_status = actual->status;
        child_report_put(FIELD_OPTIMIZED_OUTPUT, actual->output->str, actual->output->len);
        if (trial->deopt_values) {
            put_deopt_values(FIELD_DEOPT, trial->deopt_values);
            put_deopt_values(FIELD_OPTIMIZED_DEOPT, actual->deopt);
        }
    }
    decide(trial, verdict, reason);
}

static void optimize(struct trial *trial) {
    const struct check_options *options = trial->options;
    trial->obstacle = run_limitation(trial->module);
    weigh(trial);
    enter(trial, STAGE_OPTIMIZE, ACTOR_LLVM);
    start_compiler(trial);
    require_support(trial);
    give_up_if(trial, input_limitation(trial->module));
    run_pipeline(trial);
    if (options->keep_optimized) {
        char *text = LLVMPrintModuleToString(trial->module);
        child_report_put_text(FIELD_OPTIMIZED, text);
        LLVMDisposeMessage(text);
    }
    if (trial->progress.defined && (options->interpret_optimized || trial->deopt_values ||
                                    options->last_stage == STAGE_OPTIMIZE))
        interpret_optimized(trial);
}

static LLVMMemoryBufferRef generate_code(struct trial *trial) {
    if (trial->passes_ran)
        weigh(trial);
    enter(trial, STAGE_CODEGEN, ACTOR_LLVM);
    if (trial->passes_ran)
        require_support(trial);
    give_up_if(trial, lowering_limitation(trial->module));
    const char *hazard = codegen_hazard(trial->module);
    if (hazard)
        child_report_put_text(FIELD_EXCUSE, hazard);
    g_autofree char *missing = compiler_missing_feature(&trial->compiler, trial->module);
    if (missing)
        trial->obstacle = g_strdup_printf("it compiles, but this machine lacks %s", missing);

    GError *error = NULL;
    LLVMMemoryBufferRef object = compiler_emit(&trial->compiler, trial->module, &error);
    if (!object)
        decide(trial, VERDICT_UNSUPPORTED, error->message);
    if (trial->options->keep_object)
        child_report_put(FIELD_OBJECT, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    return object;
}

static bool main_returns_void(LLVMModuleRef module) {
    LLVMValueRef main_function = LLVMGetNamedFunction(module, "main");
    return main_function &&
           LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(main_function))) ==
               LLVMVoidTypeKind;
}

static _Noreturn void run_natively(struct trial *trial, LLVMMemoryBufferRef object) {
    if (!trial->progress.defined)
        decide_as_interpreted(trial);
    give_up_if(trial, trial->obstacle);
    const execution *reference = trial->reference;
    const bool unwinds = reference->families & FAMILY_BIT(FAMILY_EH);
    struct run_plan plan = {
        .capture = trial->job->capture,
        .expected_output_size = reference->behaviour.output->len,
        .expected_deopt = trial->deopt_values,
        .stack_bytes = reference->stack_bytes,
        .memory = trial->options->limits.memory,
        .microseconds = trial->options->run_ms * UINT64_C(1000) +
                        trial->progress.microseconds[STAGE_INTERPRET] *
                            (unwinds ? UNWINDING_RUN_FACTOR : RUN_FACTOR),
        .collections = reference->collections,
        .garbage = trial->options->garbage,
        .main_returns_void = main_returns_void(trial->module),
    };
    uint8_t *bytes = (uint8_t *)LLVMGetBufferStart(object);
    const size_t size = LLVMGetBufferSize(object);

    enter(trial, STAGE_RUN, ACTOR_DIVERGE);
    if (trial->options->on_object)
        trial->options->on_object(bytes, size, trial->options->context);
    sandbox_widen();
    GError *error = NULL;
    if (!image_load(bytes, &plan.image, &error))
        decide(trial, VERDICT_UNSUPPORTED, error->message);
    if (trial->deopt_values)
        put_deopt_values(FIELD_DEOPT, trial->deopt_values);
    if (plan.image.missing)
        trial->doubt = g_strdup_printf("the compiled code needs '%s', which the runtime lacks",
                                       plan.image.missing);
    child_report_put_text(FIELD_EXCUSE, trial->doubt);
    trial->progress.actor = ACTOR_PROGRAM;
    send_progress(trial);
    close(REPORT_FD);
    crash_handler_stop();
    run_program(&plan);
}

void run_stages(const struct job *job) {
    static struct trial trial;
    trial = (struct trial){.job = job,
                           .options = job->options,
                           .config = config_as_run(job->config),
                           .progress = {.optimized_verdict = VERDICT_UNSUPPORTED}};
    // The interpreter needs several bytes for each that the program holds.
    const uint64_t memory = job->options->limits.memory;
    crash_handler_start();
    if (!sandbox_enter(COMPILER_MEMORY + 16 * memory, run_address_space(memory))) {
        const char *cause = g_strerror(errno);
        decide(&trial, VERDICT_UNSUPPORTED, g_strconcat("cannot enter the sandbox: ", cause, NULL));
    }
    parse(&trial);
    verify(&trial);
    run_reference(&trial);
    optimize(&trial);
    run_natively(&trial, generate_code(&trial));
}
