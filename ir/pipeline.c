#include "ir/pipeline.h"

#include "ir/llvm.h"

// The first pass with its parameters and nested passes.
static char *first_element(const char *passes) {
    int depth = 0;
    const char *end = passes;
    for (; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '(') - (*end == ')');
    return g_strndup(passes, end - passes);
}

// Some passes are registered by the target, so this needs a target machine. The unknown pass at the
// end keeps anything from running: LLVM names it only if it knows all before it.
bool pipeline_parses(const char *passes) {
    const char *triple = "x86_64-unknown-linux-gnu";
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), triple, "", "",
                                LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    g_autofree char *probe = g_strconcat(passes, ",end-of-probe", NULL);
    char *message = LLVMGetErrorMessage(LLVMRunPasses(module, probe, machine, options));
    const bool fits = strstr(message, "'end-of-probe'") != NULL;
    LLVMDisposeErrorMessage(message);
    LLVMDisposePassBuilderOptions(options);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
    return fits;
}

static bool starts_at_level(const char *first, const char *marker_pass) {
    g_autofree char *both = g_strconcat(first, ",", marker_pass, NULL);
    return pipeline_parses(both);
}

char *pipeline_at_module_level(const char *passes) {
    g_autofree char *first = first_element(passes);
    if (g_str_has_prefix(first, "default<") || starts_at_level(first, "no-op-module"))
        return g_strdup(passes);
    if (starts_at_level(first, "no-op-cgscc"))
        return g_strdup_printf("cgscc(%s)", passes);
    if (starts_at_level(first, "no-op-function"))
        return g_strdup_printf("function(%s)", passes);
    // These are the loop passes that LLVM itself gives MemorySSA when they come first.
    const bool needs_memory_ssa =
        g_str_has_prefix(first, "licm") || g_str_has_prefix(first, "lnicm");
    return g_strdup_printf("function(%s(%s))", needs_memory_ssa ? "loop-mssa" : "loop", passes);
}
