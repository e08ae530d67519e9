#include "oracles/check/stages.h"

#include "ir/attributes.h"
#include "ir/case/case.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/effort.h"
#include "oracles/check/options.h"
#include "oracles/check/sandbox.h"
#include "oracles/check/trial.h"
#include "oracles/limitations/limitations.h"
#include "oracles/native/patch_sites.h"
#include "oracles/x86/intrinsics.h"

#include <errno.h>
#include <unistd.h>

// Compiled code gets run_ms, and this many times what the interpreter took. The real unwinder
// is far slower than the interpreter's.
enum { RUN_FACTOR = 10, UNWINDING_RUN_FACTOR = 300, MICROSECONDS_FOR_A_TRAP = 200 };

static void parse(struct trial *trial, LLVMContextRef context) {
    trial->progress.allowances = 1 + (g_bytes_get_size(trial->job->source) >> 22);
    trial_enter(trial, STAGE_PARSE, ACTOR_LLVM);
    GError *error = NULL;
    trial->module = module_parse(context, trial->job->name, trial->job->source, &error);
    if (trial->module)
        return;
    // Newer parsers take over some of the verifier's checks of intrinsics.
    const char *cause = error->message + strlen(trial->job->name);
    if (trial->job->expectation == EXPECT_REJECT && strstr(cause, "intrinsic"))
        trial_decide(trial, VERDICT_AGREE, NULL);
    trial_decide(trial, VERDICT_INVALID_INPUT, error->message);
}

// The parent words the reason from the verifier's message.
static void verify(struct trial *trial) {
    trial_enter(trial, STAGE_VERIFY, ACTOR_LLVM);
    GError *error = NULL;
    const enum verifier_expectation expectation = trial->job->expectation;
    // A wanted refusal needs no words, and printing a broken gc.relocate reads out of bounds.
    const bool valid = module_verify(trial->module, expectation == EXPECT_REJECT ? NULL : &error);
    if (expectation != EXPECT_NOTHING && valid == (expectation == EXPECT_ACCEPT))
        trial_decide(trial, VERDICT_AGREE, NULL);
    if (error)
        child_report_put_text(FIELD_MESSAGE, error->message);
    if (expectation != EXPECT_NOTHING)
        trial_decide(trial, VERDICT_VERIFIER_MISMATCH, NULL);
    if (!valid)
        trial_decide(trial, VERDICT_INVALID_INPUT, NULL);
}

static void run_reference(struct trial *trial) {
    struct progress *progress = &trial->progress;
    progress->instructions = module_instruction_count(trial->module);
    trial_enter(trial, STAGE_INTERPRET, ACTOR_DIVERGE);
    trial_give_up_if(trial, target_limitation(trial->module));
    strip_unmodelled_metadata(trial->module);
    execution *run =
        interpret(trial->module, &(struct run_options){.limits = trial->options->limits});
    const char *overlooked = trial->overlooked = text_limitation(trial->module, trial->job->source);
    if (overlooked) {
        run->verdict = VERDICT_UNSUPPORTED;
        g_free(run->reason);
        run->reason = g_strdup(overlooked);
    }
    trial_expect(trial, run);
    progress->families = run->families;
    progress->steps = run->steps;
    if (!progress->defined && trial->options->only_if_defined)
        trial_decide_as_interpreted(trial);
}

// Under these options, a caller keeps values in registers that a patch point's record leaves out.
static bool lists_live_outs(const struct config *config) {
    return !strstr(config->flags, "-enable-ipra") && !strstr(config->flags, "-patchpoint-liveness");
}

static LLVMMemoryBufferRef generate_code(struct trial *trial) {
    if (trial->passes_ran)
        trial_weigh(trial);
    trial_enter(trial, STAGE_CODEGEN, ACTOR_LLVM);
    trial_give_up_if(trial, trial->foreign_part);
    if (trial->passes_ran)
        trial_give_up_if(trial, codegen_limitation(trial->module));
    g_autofree char *lacking =
        x86_lacking_features(trial->module, trial->compiler.cpu, trial->compiler.features->str);
    if (lacking)
        trial_give_up_if(trial,
                         g_strconcat("the module's x86 intrinsics need features=", lacking, NULL));
    trial_lower_guards(trial);
    trial->patch_sites = list_patch_sites(trial->module, lists_live_outs(&trial->config));
    child_report_put_text(FIELD_PATCH_SITES, trial->patch_sites);
    trial_give_up_if(trial, lowering_limitation(trial->module));
    const char *hazard = codegen_hazard(trial->module);
    if (hazard)
        child_report_put_text(FIELD_EXCUSE, hazard);
    g_autofree char *missing = compiler_missing_feature(&trial->compiler, trial->module);
    if (missing)
        trial->obstacle = g_strdup_printf("it compiles, but this machine lacks %s", missing);

    GError *error = NULL;
    LLVMMemoryBufferRef object =
        compiler_emit(&trial->compiler, trial->module, LLVMObjectFile, &error);
    if (!object)
        trial_decide(trial, VERDICT_UNSUPPORTED, error->message);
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

// The interpreter's run did without the symbol, so compiled code needs it only if LLVM has added a
// use. It adds none of a `nobuiltin` function or of a variable of C++.
static bool may_be_new_use(LLVMModuleRef module, const char *symbol) {
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    return function ? !ir_attribute(function, FUNCTION_INDEX, "nobuiltin")
                    : !g_str_has_prefix(symbol, "_Z");
}

static _Noreturn void run_natively(struct trial *trial, LLVMMemoryBufferRef object) {
    if (!trial->progress.defined)
        trial_decide_as_interpreted(trial);
    trial_give_up_if(trial, trial->obstacle);
    const execution *reference = trial->reference;
    const bool unwinds = reference->families & FAMILY_BIT(FAMILY_EH);
    struct run_plan plan = {
        .capture = trial->job->capture,
        .expected_output_size = reference->behaviour.output->len,
        .expected_deopt = trial->deopt_values,
        .patch_sites = trial->patch_sites,
        .stack_bytes = reference->stack_bytes,
        .memory = trial->options->limits.memory,
        .microseconds = trial->options->run_ms * UINT64_C(1000) +
                        reference->records * (uint64_t)MICROSECONDS_FOR_A_TRAP +
                        trial->progress.microseconds[STAGE_INTERPRET] *
                            (unwinds ? UNWINDING_RUN_FACTOR : RUN_FACTOR),
        .collections = reference->collections,
        .garbage = trial->options->garbage,
        .main_returns_void = main_returns_void(trial->module),
    };
    uint8_t *bytes = (uint8_t *)LLVMGetBufferStart(object);
    const size_t size = LLVMGetBufferSize(object);

    trial_enter(trial, STAGE_RUN, ACTOR_DIVERGE);
    if (trial->options->on_object)
        trial->options->on_object(bytes, size, trial->options->context);
    sandbox_widen();
    GError *error = NULL;
    if (!image_load(bytes, &plan.image, &error))
        trial_decide(trial, VERDICT_UNSUPPORTED, error->message);
    if (trial->deopt_values)
        trial_put_deopt_values(FIELD_DEOPT, trial->deopt_values);
    for (unsigned i = 0; i < plan.image.missing->len; i++) {
        const char *name = plan.image.missing->pdata[i];
        if (may_be_new_use(trial->module, name))
            trial->doubt =
                g_strdup_printf("the compiled code needs '%s', which the runtime lacks", name);
    }
    child_report_put_text(FIELD_EXCUSE, trial->doubt);
    trial->progress.actor = ACTOR_PROGRAM;
    trial_send_progress(trial);
    if (!trial->job->is_resident)
        close(REPORT_FD);
    crash_handler_stop();
    run_program(&plan);
}

// The interpreter needs several bytes for each that the program holds.
bool confine_for(uint64_t memory) {
    return sandbox_enter(COMPILER_MEMORY + 16 * memory, run_address_space(memory));
}

void run_stages(const struct job *job) {
    static struct trial trial;
    trial = (struct trial){.job = job,
                           .options = job->options,
                           .config = config_as_run(job->config),
                           .progress = {.optimized_verdict = VERDICT_UNSUPPORTED}};
    if (job->is_resident)
        trial.stage_start = cpu_microseconds();
    crash_handler_start();
    if (!confine_for(job->options->limits.memory)) {
        const char *cause = g_strerror(errno);
        trial_decide(&trial, VERDICT_UNSUPPORTED,
                     g_strconcat("cannot enter the sandbox: ", cause, NULL));
    }
    LLVMContextRef context = LLVMContextCreate();
    crash_handler_diagnostics(context);
    // The caller has checked that this one parses and verifies.
    GBytes *before = job->options->before;
    LLVMModuleRef source = before ? module_parse(context, job->name, before, NULL) : NULL;
    parse(&trial, context);
    verify(&trial);
    if (before || job->options->compares_src_with_tgt)
        trial_judge_pairs(&trial, before ? source : trial.module, before ? before : job->source);
    run_reference(&trial);
    // Before the passes: assembly that they add, such as a jump table, is LLVM's to get right.
    const char *hazard = assembler_hazard(trial.module);
    trial_optimize(&trial);
    trial.doubt = trial.doubt ? trial.doubt : hazard;
    run_natively(&trial, generate_code(&trial));
}
