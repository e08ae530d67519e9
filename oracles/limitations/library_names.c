#include "oracles/limitations/library_names.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/case.h"
#include "ir/instructions.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/limitations/search.h"
#include "oracles/native/symbols.h"
#include "support/words.h"

// A leading \1 only turns mangling off.
static const char *symbol_name(LLVMValueRef global) {
    const char *name = ir_name(global);
    return name + (*name == '\1');
}

static const char *describe(LLVMValueRef global) {
    return limitation_format("the module defines the library function @%s, which LLVM takes to "
                             "have its usual meaning",
                             symbol_name(global));
}

// LLVM may call these of its own accord, whatever their type and attributes.
static const char *runtime_name_limitation(LLVMValueRef global) {
    const char *name = symbol_name(global);
    const bool is_called =
        runtime_function(name) ||
        (*name == '_' && word_is_among(name, "__atomic_* __sync_* __llvm_* __x86_*"));
    return is_called && !ir_is_defined_elsewhere(global) ? describe(global) : NULL;
}

static bool has(LLVMValueRef holder, const char *attribute) {
    return ir_attribute(holder, FUNCTION_INDEX, attribute) != NULL;
}

// LangRef, nobuiltin: it counts on the callee or on the call, unless the call says `builtin`.
static bool may_be_builtin(LLVMValueRef function) {
    const bool is_exempt = has(function, "nobuiltin");
    FOR_EACH_USE(use, function) {
        LLVMValueRef call = ir_callee(LLVMGetUser(use)) == function ? LLVMGetUser(use) : NULL;
        if (call ? has(call, "builtin") || !(is_exempt || has(call, "nobuiltin")) : !is_exempt)
            return true;
    }
    return !LLVMGetFirstUse(function) && !is_exempt && !has(function, "no-builtins");
}

// The C API does not list what TargetLibraryInfo knows. But under this module flag, inferattrs
// marks as `nonlazybind` each declaration that it knows by name and type.
static bool mark_library_functions(LLVMModuleRef declarations) {
    static const char flag[] = "RtLibUseGOT";
    LLVMTypeRef integer = LLVMInt32TypeInContext(LLVMGetModuleContext(declarations));
    LLVMValueRef known =
        ir_declare(declarations, "abs", LLVMFunctionType(integer, &integer, 1, false));
    LLVMSetTarget(declarations, TARGET_TRIPLE);
    LLVMSetDataLayout(declarations, TARGET_LAYOUT);
    LLVMAddModuleFlag(declarations, LLVMModuleFlagBehaviorError, flag, strlen(flag),
                      LLVMValueAsMetadata(LLVMConstInt(integer, 1, false)));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(declarations, "inferattrs", NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (failure)
        LLVMConsumeError(failure);
    return has(known, "nonlazybind");
}

static GHashTable *answers; // From "NAME TYPE", to whether LLVM knows it.

static char *question_about(LLVMValueRef function) {
    char *type = LLVMPrintTypeToString(LLVMGlobalGetValueType(function));
    char *question = g_strconcat(symbol_name(function), " ", type, NULL);
    LLVMDisposeMessage(type);
    return question;
}

// An LLVM that does not tell is taken to know them all.
void learn_library_names(LLVMModuleRef module) {
    answers = answers ? answers : g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    LLVMModuleRef declarations = NULL;
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMGetIntrinsicID(function) || g_str_equal(ir_name(function), "main") ||
            (LLVMIsDeclaration(function) && interpreter_models(ir_name(function))))
            continue;
        g_autofree char *question = question_about(function);
        if (g_hash_table_contains(answers, question))
            continue;
        if (!declarations)
            declarations = LLVMModuleCreateWithNameInContext("names", LLVMGetModuleContext(module));
        g_ptr_array_add(asked, g_steal_pointer(&question));
        LLVMAddFunction(declarations, symbol_name(function), LLVMGlobalGetValueType(function));
    }
    if (!declarations)
        return;
    const bool tells = mark_library_functions(declarations);
    LLVMValueRef declaration = LLVMGetFirstFunction(declarations);
    for (unsigned i = 0; i < asked->len; i++, declaration = LLVMGetNextFunction(declaration))
        g_hash_table_insert(answers, asked->pdata[i],
                            GINT_TO_POINTER(!tells || has(declaration, "nonlazybind")));
    LLVMDisposeModule(declarations);
}

bool is_library_name(LLVMValueRef function) {
    g_autofree char *question = question_about(function);
    if (!answers || !g_hash_table_contains(answers, question))
        learn_library_names(LLVMGetGlobalParent(function));
    return g_hash_table_lookup(answers, question);
}

static const char *builtin_name_limitation(LLVMValueRef function) {
    return !ir_is_defined_elsewhere(function) && !g_str_equal(ir_name(function), "main") &&
                   may_be_builtin(function) && is_library_name(function)
               ? describe(function)
               : NULL;
}

const char *library_name_limitation(LLVMModuleRef module) {
    runtime_prepare();
    const char *found = find_shape(module, runtime_name_limitation, NULL);
    FOR_EACH_GLOBAL(global, module) {
        found = found ? found : runtime_name_limitation(global);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias && !found;
         alias = LLVMGetNextGlobalAlias(alias))
        found = runtime_name_limitation(alias);
    for (LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(module); ifunc && !found;
         ifunc = LLVMGetNextGlobalIFunc(ifunc))
        found = runtime_name_limitation(ifunc);
    return found ? found : find_shape(module, builtin_name_limitation, NULL);
}
