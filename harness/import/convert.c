#include "harness/import/convert.h"

#include <string.h>
#include <time.h>

#include "harness/import/driver/driver.h"
#include "harness/import/prepare.h"
#include "harness/import/result.h"
#include "harness/import/retarget.h"
#include "harness/import/run_lines.h"
#include "harness/import/slice.h"
#include "harness/import/usable_config.h"
#include "ir/attributes.h"
#include "ir/case/case.h"
#include "ir/instructions.h"
#include "ir/modules.h"
#include "oracles/limitations/library_names.h"
#include "oracles/limitations/limitations.h"

enum {
    SET_STEPS = 20000, // Keeps a whole case near what a campaign allows.
    PATIENT_SET_STEPS = 2000000,
    PATIENT_FUNCTIONS = 4, // In a module, that may try again with more steps.
    FEWEST_ROWS = 40,
    MOST_ROWS = 320,
    ROWS_OF_A_FILE = 640, // For its functions to share.
};

struct conversion {
    enum import_purpose purpose;
    import_result *result;
    GArray *configs; // struct config; empty where the input suggests none.
    bool has_own_config;
    bool foreign, changed_collector;
    GPtrArray *functions; // Their names in the input.
    unsigned patience;
    GHashTable *known_configs; // Maps a config line to that of the part that LLVM takes.
};

// An available_externally body only tells the optimizer what the definition elsewhere does.
static bool is_defined_here(LLVMValueRef function) {
    return !LLVMIsDeclaration(function) &&
           LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage;
}

// Stored cases take no arguments, since mutators build on that.
static bool is_program(LLVMModuleRef module, enum import_purpose purpose) {
    LLVMValueRef main = LLVMGetNamedFunction(module, "main");
    if (!main || !is_defined_here(main))
        return false;
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(context), type = LLVMGlobalGetValueType(main);
    LLVMTypeRef command_line[] = {i32, LLVMPointerTypeInContext(context, 0)};
    return type == LLVMFunctionType(i32, NULL, 0, false) ||
           (purpose == IMPORT_TO_CHECK && type == LLVMFunctionType(i32, command_line, 2, false));
}

// A test's main is often a function like any other, and calls what nothing defines.
static bool is_fragment(LLVMModuleRef module, GBytes *source) {
    if (!is_lit_test(source))
        return false;
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            !LLVMGetIntrinsicID(function) && !interpreter_models(ir_name(function)))
            return true;
    }
    return false;
}

static GBytes *module_text(LLVMModuleRef module) {
    LLVMSetModuleIdentifier(module, "", 0);
    return case_print(&(ir_case){.module = module});
}

static bool fits(const struct conversion *job, GBytes *text) {
    return job->purpose == IMPORT_TO_CHECK ||
           g_bytes_get_size(text) + sizeof(struct config) <= CASE_SIZE_LIMIT;
}

static void add_case(struct conversion *job, const char *line, GBytes *text, const char *function,
                     bool compile_only) {
    GString *source = g_string_new(line);
    g_string_append_len(source, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    result_add_case(job->result, g_string_free_to_bytes(source), function, compile_only);
}

static void add_whole_module(struct conversion *job, GBytes *text, bool compile_only) {
    for (unsigned i = 0; i < job->configs->len; i++) {
        g_autofree char *line = config_line(&g_array_index(job->configs, struct config, i));
        add_case(job, line, text, NULL, compile_only);
    }
    if (!job->configs->len)
        add_case(job, NULL, text, NULL, compile_only);
}

// The processor that a function's attributes ask for.
struct processor {
    char *cpu, *features;
};

static char *string_attribute(LLVMValueRef function, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(function, FUNCTION_INDEX, name);
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    return g_strndup(length ? value : "", length);
}

// Functions with different features pass vectors differently, so one configuration serves them all.
static struct processor take_processor(LLVMValueRef subject) {
    struct processor processor = {string_attribute(subject, "target-cpu"),
                                  string_attribute(subject, "target-features")};
    FOR_EACH_FUNCTION(function, LLVMGetGlobalParent(subject)) {
        ir_remove_attribute(function, FUNCTION_INDEX, "target-cpu");
        ir_remove_attribute(function, FUNCTION_INDEX, "target-features");
    }
    return processor;
}

// The `; config:` line for that processor; NULL where there is nothing to say.
static const char *config_for(struct conversion *job, const struct config *base,
                              const struct processor *processor) {
    const struct config fallback = base ? *base : config_default();
    struct config config = fallback;
    g_autofree char *plain = config_line(&config);
    if (!job->has_own_config) {
        if (*processor->cpu && strcmp(processor->cpu, "x86-64") != 0)
            config_set(&config, "cpu", processor->cpu, NULL);
        add_usable_features(&config, processor->features);
    }
    g_autofree char *asked = config_line(&config);
    if (!g_hash_table_contains(job->known_configs, asked)) {
        if (strcmp(asked, plain) != 0)
            keep_known_parts(&config, &fallback);
        g_hash_table_insert(job->known_configs, g_strdup(asked), config_line(&config));
    }
    const char *known = g_hash_table_lookup(job->known_configs, asked);
    return base || strcmp(known, plain) != 0 ? known : NULL;
}

static void add_function_cases(struct conversion *job, GBytes *text, unsigned position,
                               const struct processor *processor) {
    const char *function = job->functions->pdata[position];
    unsigned count = job->configs->len;
    for (unsigned i = 0; i < count; i++) {
        unsigned groups = MIN(count, job->functions->len);
        if (job->purpose != IMPORT_TO_SEED || i % groups == position % groups)
            add_case(job,
                     config_for(job, &g_array_index(job->configs, struct config, i), processor),
                     text, function, false);
    }
    if (!count)
        add_case(job, config_for(job, NULL, processor), text, function, false);
    job->result->functions_run++;
}

static void skip_function(struct conversion *job, unsigned position, enum verdict verdict,
                          const char *reason, const char *why) {
    char *detail = g_strdup_printf("@%s: %s", (char *)job->functions->pdata[position], why);
    if (strcmp(job->functions->pdata[position], "main") == 0 && job->purpose == IMPORT_TO_CHECK)
        result_refuse_program(job->result, verdict, reason ? reason : reason_for_verdict(verdict),
                              detail);
    result_refuse(job->result, verdict, reason ? reason : reason_for_verdict(verdict), detail);
    g_ptr_array_add(job->result->skipped, detail);
}

// A stored case is searched once and run often, so it gets few rows, well chosen.
static struct row_budget rows_for(const struct conversion *job) {
    const bool is_stored = job->purpose != IMPORT_TO_CHECK;
    const unsigned rows = is_stored
                              ? FEWEST_ROWS
                              : CLAMP(ROWS_OF_A_FILE / job->functions->len, FEWEST_ROWS, MOST_ROWS);
    return (struct row_budget){
        .rows = rows, .words = 8 * rows, .steps = 100 * rows, .effort = is_stored ? 16 : 4};
}

// The finished case, or NULL with `refusal` filled. Works on a copy, so it can be tried again.
static GBytes *drive(const struct conversion *job, LLVMValueRef function, uint64_t steps,
                     struct refusal *refusal) {
    LLVMModuleRef module = module_clone(LLVMGetGlobalParent(function));
    g_autoptr(execution) run =
        add_driver(LLVMGetNamedFunction(module, ir_name(function)), steps, rows_for(job), refusal);
    GBytes *text = NULL;
    if (run) {
        trim_unreached(module, run);
        g_autoptr(GError) error = NULL;
        const char *obstacle =
            module_verify(module, &error) ? module_limitation(module) : error->message;
        obstacle = obstacle ? obstacle : run_limitation(module);
        if (obstacle)
            *refusal = (struct refusal){VERDICT_UNSUPPORTED, g_strdup(obstacle)};
        else
            text = module_text(module);
    }
    LLVMDisposeModule(module);
    return text;
}

static bool convert_function(LLVMValueRef function, unsigned position, void *context) {
    struct conversion *job = context;
    const char *obstacle = portability_obstacle(LLVMGetGlobalParent(function), job->foreign);
    if (obstacle) {
        skip_function(job, position, VERDICT_UNSUPPORTED, job->foreign ? REASON_NOT_PORTABLE : NULL,
                      obstacle);
        return true;
    }
    struct processor processor = take_processor(function);
    struct refusal refusal = {0};
    g_autoptr(GBytes) text = drive(job, function, SET_STEPS, &refusal);
    bool is_main = strcmp(job->functions->pdata[position], "main") == 0;
    if (!text && refusal.verdict == VERDICT_TOO_LONG && job->purpose != IMPORT_TO_SEED &&
        (is_main || job->patience++ < PATIENT_FUNCTIONS)) {
        g_clear_pointer(&refusal.reason, g_free);
        text = drive(job, function, PATIENT_SET_STEPS, &refusal);
    }
    if (!text)
        skip_function(job, position, refusal.verdict, NULL, refusal.reason);
    else if (!fits(job, text))
        skip_function(job, position, VERDICT_TOO_LONG, REASON_TOO_LARGE,
                      "with what it needs, it is larger than the limit of 1 MiB for a case");
    else
        add_function_cases(job, text, position, &processor);
    g_free(refusal.reason);
    g_free(processor.cpu);
    g_free(processor.features);

    unsigned left = job->functions->len - position - 1;
    if (!left || clock() / CLOCKS_PER_SEC < CONVERSION_SECONDS)
        return true;
    g_ptr_array_add(
        job->result->notes,
        g_strdup_printf("left out the last %u functions, at the limit of %d s for a file", left,
                        CONVERSION_SECONDS));
    return false;
}

static void convert_functions(struct conversion *job, ir_case *parsed) {
    drop_extra_data(parsed->module);
    g_autoptr(GPtrArray) defined = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, parsed->module) {
        if (is_defined_here(function) && !g_str_has_prefix(ir_name(function), DRIVER_PREFIX) &&
            !g_str_has_prefix(ir_name(function), LIBRARY_PREFIX)) {
            g_ptr_array_add(defined, function);
            g_ptr_array_add(job->functions,
                            g_strdup(*ir_name(function) ? ir_name(function) : "unnamed"));
        }
    }
    job->result->functions = defined->len;
    if (!defined->len)
        return;
    prepare_module(parsed->module);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < defined->len; i++)
        g_ptr_array_add(names, g_strdup(ir_name(defined->pdata[i])));
    for_each_slice(g_steal_pointer(&parsed->module), names, convert_function, job);
}

static bool runs_as_it_is(LLVMModuleRef module) {
    if (module_limitation(module) || run_limitation(module))
        return false;
    g_autoptr(execution) run = interpret(module, &(struct run_options){.limits = GENEROUS_LIMITS});
    return run->verdict == VERDICT_AGREE;
}

// Takes a module with a main as one case, where that will do. A campaign edits a case's config
// line, so it must have no second.
static bool take_whole(struct conversion *job, const ir_case *parsed, GBytes *source) {
    bool as_written = !job->result->retargeted && !job->changed_collector &&
                      !source_is_bitcode(source) && (job->has_own_config || !job->configs->len) &&
                      source_count_directives(source, "config") <= 1;
    g_autoptr(GBytes) text = as_written ? g_bytes_ref(source) : module_text(parsed->module);
    if (job->purpose != IMPORT_TO_CHECK && (!fits(job, text) || !runs_as_it_is(parsed->module)))
        return false;
    if (as_written)
        add_case(job, NULL, text, NULL, false);
    else
        add_whole_module(job, text, false);
    job->result->unchanged = as_written;
    job->result->functions = job->result->functions_run = 1;
    return true;
}

// Reads the configurations and retargets. Returns whether the module changed.
static bool settle_target(struct conversion *job, ir_case *parsed, GBytes *source) {
    g_autoptr(GPtrArray) requests = run_requests(source);
    job->has_own_config = parsed->header.has_config;
    const char *run_target = job->has_own_config ? NULL : foreign_run_target(requests);
    job->configs = job->has_own_config || job->purpose == IMPORT_TO_CHECK
                       ? g_array_new(false, false, sizeof(struct config))
                       : nearest_run_configs(requests);
    if (job->has_own_config)
        g_array_append_val(job->configs, parsed->header.config);
    const char *triple = LLVMGetTarget(parsed->module);
    const char *origin = is_native_triple(triple) ? run_target : triple;
    job->foreign = origin != NULL;
    if (!job->foreign && !needs_retargeting(parsed->module))
        return false;
    g_ptr_array_add(job->result->notes,
                    origin ? g_strdup_printf("retargeted from %s to " TARGET_TRIPLE, origin)
                           : g_strdup("retargeted to the data layout of " TARGET_TRIPLE));
    job->result->foreign_architecture = !is_x86_target(triple);
    retarget(parsed->module, job->foreign);
    return true;
}

static void convert_verified(struct conversion *job, ir_case *parsed, GBytes *source,
                             bool drivers) {
    import_result *result = job->result;
    result->retargeted = settle_target(job, parsed, source);
    job->changed_collector = has_unknown_collector(parsed->module);
    replace_unknown_collectors(parsed->module, result->notes);
    g_autoptr(GError) error = NULL;
    if (result->retargeted && !module_verify(parsed->module, &error)) {
        result_refuse(result, VERDICT_UNSUPPORTED, REASON_NOT_PORTABLE, error->message);
        return;
    }
    bool portable = !job->foreign || !portability_obstacle(parsed->module, true);
    if (drivers && portable && is_program(parsed->module, job->purpose) &&
        (job->purpose != IMPORT_TO_CHECK || !is_fragment(parsed->module, source)) &&
        take_whole(job, parsed, source))
        return;
    // Passes can still be judged on what another x86 system alone has, such as funclets.
    const bool takes_whole = job->purpose == IMPORT_TO_CHECK
                                 ? portable || !result->foreign_architecture
                                 : portable && job->purpose == IMPORT_TO_SEED;
    g_autoptr(GBytes) whole = takes_whole ? module_text(parsed->module) : NULL;
    if (drivers) {
        convert_functions(job, parsed);
        result_refuse(result, VERDICT_UNSUPPORTED, REASON_NO_FUNCTION,
                      "the module defines no function");
    }
    bool covered = result->runnable && result->functions_run == result->functions;
    if (whole && fits(job, whole) && (job->purpose == IMPORT_TO_CHECK || !covered))
        add_whole_module(job, whole, true);
}

import_result *convert_module(const char *name, GBytes *source, enum import_purpose purpose,
                              bool drivers) {
    g_autoptr(GError) error = NULL;
    g_autoptr(ir_case) parsed = case_parse(name, source, &error);
    if (!parsed)
        return result_invalid(REASON_UNPARSED, error->message);
    if (purpose == IMPORT_TO_CHECK && is_program(parsed->module, purpose) &&
        !is_fragment(parsed->module, source) &&
        !(is_lit_test(source) && target_limitation(parsed->module)) &&
        is_native_triple(LLVMGetTarget(parsed->module)) && !has_unknown_collector(parsed->module))
        return result_unchanged(source);
    if (parsed->header.expectation != EXPECT_NOTHING) {
        import_result *result = result_new();
        result_refuse(result, VERDICT_UNSUPPORTED, REASON_VERIFIER_CASE,
                      "it has an expect-verifier line");
        return result;
    }
    if (!module_verify(parsed->module, &error)) {
        g_prefix_error(&error, "%s: the module does not verify: ", name);
        return result_invalid(REASON_UNVERIFIED, error->message);
    }
    g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known_configs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct conversion job = {.purpose = purpose,
                             .result = result_new(),
                             .functions = functions,
                             .known_configs = known_configs};
    convert_verified(&job, parsed, source, drivers);
    g_array_unref(job.configs);
    return job.result;
}
