#include "oracles/check/compiler.h"

#include "ir/attributes.h"
#include "ir/case/case.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/plugins.h"
#include "oracles/check/options.h"
#include "oracles/check/warm.h"
#include "oracles/x86/processor.h"
#include "support/error.h"
#include "support/words.h"

#include <dlfcn.h>
#include <unistd.h>

static void add_features(struct compiler *compiler, const char *list) {
    g_auto(GStrv) entries = g_strsplit(list, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        if (**entry)
            g_string_append_printf(compiler->features, "%s%s%s", compiler->features->len ? "," : "",
                                   strchr("+-", **entry) ? "" : "+", *entry);
    }
}

// The position of `value` among `choices`; -1, with an error, where it is none of them.
static int choose(const char *name, const char *value, const char *const *choices, GError **error) {
    for (int i = 0; value && choices[i]; i++) {
        if (strcmp(choices[i], value) == 0)
            return i;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    fail_with(error, "-%s takes one of %s, not '%s'", name, list, value ? value : "");
    return -1;
}

static void switch_option(struct compiler *compiler, const char *name, bool is_on) {
    if (strcmp(name, "disable-tail-calls") == 0)
        compiler->disables_tail_calls = is_on;
    else if (strcmp(name, "strip-debug") == 0)
        compiler->strips_debug_info = is_on;
    else if (is_on)
        g_ptr_array_add(compiler->attributes,
                        g_strdup(strcmp(name, "stackrealign") == 0 ? name : "no-builtins"));
}

static bool map_option(struct compiler *compiler, const char *name, const char *value,
                       GError **error) {
    static const char *const code_models[] = {"small", "medium", "large", NULL};
    static const char *const relocation_models[] = {"static", "pic", NULL};
    static const char *const frame_pointers[] = {"all", "non-leaf", "none", "reserved", NULL};
    static const char *const truths[] = {"false", "true", "0", "1", NULL};
    int choice = 0;
    if (name[0] == 'O') {
        compiler->level = name[1] - '0';
    } else if (strcmp(name, "code-model") == 0) {
        choice = choose(name, value, code_models, error);
        compiler->code_model = (LLVMCodeModel[]){LLVMCodeModelSmall, LLVMCodeModelMedium,
                                                 LLVMCodeModelLarge}[MAX(choice, 0)];
    } else if (strcmp(name, "relocation-model") == 0) {
        choice = choose(name, value, relocation_models, error);
        compiler->relocation_model = choice ? LLVMRelocPIC : LLVMRelocStatic;
    } else if (strcmp(name, "frame-pointer") == 0) {
        choice = choose(name, value, frame_pointers, error);
        compiler->frame_pointer = frame_pointers[MAX(choice, 0)];
    } else if (word_is_among(
                   name, "stackrealign disable-tail-calls disable-simplify-libcalls strip-debug")) {
        choice = choose(name, value ? value : "true", truths, error);
        switch_option(compiler, name, choice % 2);
    } else if (!value) {
        return fail_with(error, "-%s needs a value", name);
    } else if (strcmp(name, "disable-builtin") == 0) {
        g_ptr_array_add(compiler->attributes, g_strconcat("no-builtin-", value, NULL));
    } else if (strcmp(name, "aa-pipeline") == 0) {
        g_free(compiler->alias_analyses);
        compiler->alias_analyses = g_strdup(value);
    } else if (strcmp(name, "mattr") == 0) {
        add_features(compiler, value);
    } else {
        g_free(compiler->cpu);
        compiler->cpu = g_strdup(value);
    }
    return choice >= 0;
}

static bool take_option(struct compiler *compiler, char *flag, GPtrArray *for_llvm,
                        GError **error) {
    if (flag[0] != '-')
        return fail_with(error, "'%s' is not an LLVM option: write -NAME or -NAME=VALUE", flag);
    const char *why = NULL;
    const enum option_status status = option_status(flag, &why);
    if (status == OPTION_UNKNOWN)
        return fail_with(error, "LLVM %u has no option '%s'", llvm_major(), flag);
    g_auto(GStrv) parts = g_strsplit(flag + strspn(flag, "-"), "=", 2);
    if (status == OPTION_USABLE && word_is_among(parts[0], MAPPED_OPTIONS))
        return map_option(compiler, parts[0], parts[1], error);
    if (strcmp(parts[0], "regalloc") == 0 && parts[1])
        warm_choose_allocator(parts[1]);
    if (status == OPTION_USABLE)
        g_ptr_array_add(for_llvm, flag);
    else if (!compiler->refusal)
        compiler->refusal = g_strdup_printf("diverge cannot use %s: %s", flag, why);
    return true;
}

// The first line that LLVM has printed from `start` on, or NULL.
static char *complaint_since(off_t start) {
    char text[512];
    const ssize_t size = pread(STDERR_FILENO, text, sizeof text - 1, start);
    if (size <= 0)
        return NULL;
    text[size] = '\0';
    const char *aside = strstr(text, " (ignoring");
    return g_strndup(text, MIN(strcspn(text, "\n"), aside ? (size_t)(aside - text) : sizeof text));
}

static bool set_options(struct compiler *compiler, const char *flags, const char *extra_options,
                        GError **error) {
    g_auto(GStrv) own = g_strsplit(extra_options, " ", -1);
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, (char *)"LLVM");
    for (char **word = own; *word; word++) {
        if (**word)
            g_ptr_array_add(arguments, *word);
    }
    for (char **word = words; *word; word++) {
        if (**word && !take_option(compiler, *word, arguments, error))
            return false;
    }
    // The vectorizer takes a forced width as leave to reorder floating-point operations.
    if (strstr(flags, "-force-vector-width") && !strstr(flags, "-hints-allow-reordering"))
        g_ptr_array_add(arguments, (char *)"-hints-allow-reordering=0");
    if (arguments->len > 1)
        LLVMParseCommandLineOptions((int)arguments->len, (const char *const *)arguments->pdata, "");
    return true;
}

static void resolve_native_cpu(struct compiler *compiler) {
    char *name = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    g_free(compiler->cpu);
    compiler->cpu = g_strdup(name);
    g_string_prepend(compiler->features, compiler->features->len ? "," : "");
    g_string_prepend(compiler->features, features);
    LLVMDisposeMessage(name);
    LLVMDisposeMessage(features);
}

bool compiler_start(struct compiler *compiler, const struct config *config,
                    const char *extra_options, GError **error) {
    *compiler = (struct compiler){
        .cpu = g_strdup(config->cpu),
        .features = g_string_new(NULL),
        .attributes = g_ptr_array_new(),
        .level = config->codegen,
        .code_model = LLVMCodeModelDefault,
        .relocation_model = LLVMRelocPIC,
        .refusal = pipeline_refusal(config->passes),
    };
    add_features(compiler, config->features);
    const off_t start = lseek(STDERR_FILENO, 0, SEEK_CUR);
    if (!set_options(compiler, config->flags, extra_options, error))
        return false;
    if (strcmp(compiler->cpu, "native") == 0)
        resolve_native_cpu(compiler);
    if (!compiler->refusal && features_break_abi(compiler->features->str))
        compiler->refusal = g_strdup("these features change the x86-64 calling convention");
    compiler->machine = LLVMCreateTargetMachine(
        LLVMGetTargetFromName("x86-64"), TARGET_TRIPLE, compiler->cpu, compiler->features->str,
        (LLVMCodeGenOptLevel)compiler->level, compiler->relocation_model, compiler->code_model);
    g_autofree char *complaint = complaint_since(start);
    return !complaint || fail_with(error, "%s", complaint);
}

void compiler_adopt(const struct compiler *compiler, LLVMModuleRef module) {
    LLVMSetTarget(module, TARGET_TRIPLE);
    // As under opt: debugify names a source file after the module, and an empty name is invalid.
    LLVMSetModuleIdentifier(module, "case", strlen("case"));
    if (compiler->strips_debug_info)
        LLVMStripModuleDebugInfo(module);
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        g_autofree char *own = ir_function_setting(function, "target-features");
        if (own && compiler->features->len) {
            g_autofree char *both =
                g_strconcat(own, *own ? "," : "", compiler->features->str, NULL);
            ir_add_string_attribute(function, FUNCTION_INDEX, "target-features", both);
        }
        if (compiler->frame_pointer && !ir_attribute(function, FUNCTION_INDEX, "frame-pointer"))
            ir_add_string_attribute(function, FUNCTION_INDEX, "frame-pointer",
                                    compiler->frame_pointer);
        for (unsigned i = 0; i < compiler->attributes->len; i++)
            ir_add_string_attribute(function, FUNCTION_INDEX, compiler->attributes->pdata[i], "");
        if (compiler->disables_tail_calls)
            ir_add_string_attribute(function, FUNCTION_INDEX, "disable-tail-calls", "true");
    }
}

static bool never(void) {
    return false;
}

// Gives the context another llvm::OptPassGate, which is what bisects, and returns the old one.
static const void *swap_pass_gate(LLVMContextRef context, const void *gate) {
    void *library = llvm_loaded()->handle;
    const void *(*get)(LLVMContextRef) = dlsym(library, "_ZNK4llvm11LLVMContext14getOptPassGateEv");
    void (*set)(LLVMContextRef, const void *) =
        dlsym(library, "_ZN4llvm11LLVMContext14setOptPassGateERNS_11OptPassGateE");
    if (!get || !set)
        return NULL;
    const void *old = get(context);
    set(context, gate);
    return old;
}

bool compiler_run_passes(const struct compiler *compiler, LLVMModuleRef module, const char *passes,
                         bool required, GError **error) {
    // A gate that says that it is not enabled is asked nothing else.
    static bool (*const methods[])(void) = {never, never, never, never, never, never};
    static const void *const disabled_gate = methods;
    LLVMContextRef context = LLVMGetModuleContext(module);
    const void *gate = required ? swap_pass_gate(context, &disabled_gate) : NULL;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetDebugLogging(options, compiler->logs_passes);
    if (compiler->alias_analyses)
        LLVMPassBuilderOptionsSetAAPipeline(options, compiler->alias_analyses);
    LLVMErrorRef failure = run_passes_with_plugins(module, passes, compiler->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (gate)
        swap_pass_gate(context, gate);
    if (!failure)
        return true;
    char *message = LLVMGetErrorMessage(failure);
    fail_with(error, "LLVM %u cannot run these passes: %s", llvm_major(), g_strchomp(message));
    LLVMDisposeErrorMessage(message);
    return false;
}

LLVMMemoryBufferRef compiler_emit(const struct compiler *compiler, LLVMModuleRef module,
                                  LLVMCodeGenFileType type, GError **error) {
    LLVMMemoryBufferRef object = NULL;
    char *message = NULL;
    if (!LLVMTargetMachineEmitToMemoryBuffer(compiler->machine, module, type, &message, &object))
        return object;
    fail_with(error, "%s", message);
    LLVMDisposeMessage(message);
    return NULL;
}

char *compiler_missing_feature(const struct compiler *compiler, LLVMModuleRef module) {
    char *missing = missing_host_feature(compiler->cpu, compiler->features->str);
    FOR_EACH_FUNCTION(function, module) {
        g_autofree char *cpu = ir_function_setting(function, "target-cpu");
        g_autofree char *features = ir_function_setting(function, "target-features");
        if (!missing && (cpu || features) && !LLVMIsDeclaration(function))
            missing = missing_host_feature(cpu ? cpu : "", features ? features : "");
    }
    return missing;
}
