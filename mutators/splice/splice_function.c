// Brings in a function of another case, with all that it needs, and calls it.
#include "ir/statepoints.h"
#include "mutators/splice/donor.h"
#include "mutators/toolkit/toolkit.h"

#include <string.h>

enum { MOST_PARAMETERS = 16 };

// LLVM's linker ends the process over flags or special globals that clash.
static bool is_linkable(LLVMModuleRef donor, LLVMModuleRef host) {
    FOR_EACH_GLOBAL(global, donor) {
        if (g_str_has_prefix(ir_name(global), "llvm."))
            return false;
    }
    return !module_uses_gc(donor) && !LLVMGetFirstGlobalAlias(donor) &&
           !LLVMGetFirstGlobalIFunc(donor) &&
           !(LLVMGetFirstNamedMetadata(donor) && LLVMGetFirstNamedMetadata(host));
}

static bool is_callable(LLVMValueRef function) {
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    if (LLVMIsDeclaration(function) || g_str_equal(ir_name(function), "main") ||
        LLVMIsFunctionVarArg(type) || !is_plain_data(LLVMGetReturnType(type)) ||
        LLVMCountParams(function) > MOST_PARAMETERS)
        return false;
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it)) {
        if (!is_plain_data(LLVMTypeOf(it)))
            return false;
    }
    return true;
}

static bool is_taken(LLVMModuleRef module, const char *name) {
    return LLVMGetNamedFunction(module, name) || LLVMGetNamedGlobal(module, name) ||
           LLVMGetNamedGlobalAlias(module, name, strlen(name));
}

static void set_apart(LLVMValueRef global, LLVMModuleRef host) {
    if (LLVMIsDeclaration(global))
        return;
    LLVMSetComdat(global, NULL);
    g_autofree char *stem = g_strndup(ir_name(global), strcspn(ir_name(global), "$"));
    for (unsigned number = 1; !*ir_name(global) || is_taken(host, ir_name(global)); number++) {
        g_autofree char *name = g_strdup_printf("%s$%u", stem, number);
        LLVMSetValueName2(global, name, strlen(name));
    }
}

// Returns the function in m->module. The donor is gone afterwards.
static LLVMValueRef link_in(mutation *m, LLVMModuleRef donor, LLVMValueRef wanted) {
    FOR_EACH_FUNCTION(function, donor)
        set_apart(function, m->module);
    FOR_EACH_GLOBAL(global, donor)
        set_apart(global, m->module);
    LLVMSetLinkage(wanted, LLVMExternalLinkage);
    LLVMSetDataLayout(donor, LLVMGetDataLayoutStr(m->module));
    LLVMSetTarget(donor, LLVMGetTarget(m->module));
    g_autofree char *name = g_strdup(ir_name(wanted));
    return LLVMLinkModules2(m->module, donor) ? NULL : LLVMGetNamedFunction(m->module, name);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMModuleRef donor = LLVMGetGC(ir_function_of(site)) ? NULL : parse_donor(m);
    if (!donor)
        return false;
    LLVMValueRef function = NULL, arguments[MOST_PARAMETERS];
    unsigned seen = 0;
    FOR_EACH_FUNCTION(candidate, donor) {
        if (is_callable(candidate) && rng_below(m->rng, ++seen) == 0)
            function = candidate;
    }
    if (!function || !is_linkable(donor, m->module)) {
        LLVMDisposeModule(donor);
        return false;
    }
    if (!(function = link_in(m, donor, function)))
        return false;
    if (!ir_attribute(function, FUNCTION_INDEX, "optnone") && !module_uses_gc(m->module) &&
        rng_percent(m->rng, 60)) {
        ir_remove_attribute(function, FUNCTION_INDEX, "noinline");
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        arguments[i] = any_value(m, LLVMTypeOf(LLVMGetParam(function, i)));
    LLVMValueRef call = ir_build_call(m->builder, function, arguments, LLVMCountParams(function));
    for (unsigned i = 0; i <= LLVMCountParams(function); i++)
        ir_copy_attributes(function, i, call, i);
    consume(m, call);
    return true;
}

const struct mutator splice_function_mutator = {has_donor, rewrite};
