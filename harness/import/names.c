#include "harness/import/names.h"

#include <dlfcn.h>
#include <string.h>

#include "ir/instructions.h"
#include "ir/library.h"
#include "oracles/interpreter/interpreter.h"
#include "support/words.h"

// The result and then the parameters: void, i32, i64 (long), ptr, reference, and a dot for more.
static const struct {
    const char *name, *signature;
} signatures[] = {
    {"printf", "ip."},        {"puts", "ip"},
    {"putchar", "ii"},        {"exit", "vi"},
    {"abort", "v"},           {"malloc", "pl"},
    {"calloc", "pll"},        {"realloc", "ppl"},
    {"free", "vp"},           {"memcpy", "pppl"},
    {"memmove", "pppl"},      {"memset", "ppil"},
    {"memcmp", "ippl"},       {"bcmp", "ippl"},
    {"memchr", "ppil"},       {"strlen", "lp"},
    {"strcmp", "ipp"},        {"strncmp", "ippl"},
    {"strcpy", "ppp"},        {"strchr", "ppi"},
    {"_Znwm", "pl"},          {"dv_gc_alloc", "rl"},
    {"dv_gc_collect", "v"},   {"__cxa_allocate_exception", "pl"},
    {"__cxa_throw", "vppp"},  {"__cxa_begin_catch", "pp"},
    {"__cxa_end_catch", "v"}, {"_Znam", "pl"},
};

// What LLVM's TargetLibraryInfo knows beyond the libraries of a Linux host.
static const char foreign_library[] =
    "_Zn* _Zd* _ZGV* vec_* fls* memset_pattern* reallocf strlc* strnstr iprintf siprintf fiprintf "
    "sinpi* cospi* sincospi* fmaximum* fminimum*";

static char letter_for(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return 'v';
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) == 32 ? 'i' : LLVMGetIntTypeWidth(type) == 64 ? 'l' : '?';
    case LLVMPointerTypeKind:
        return "pr?"[MIN(LLVMGetPointerAddressSpace(type), 2)];
    default:
        return '?';
    }
}

static char *signature_of(LLVMValueRef function) {
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    GString *signature = g_string_new(NULL);
    g_string_append_c(signature, letter_for(LLVMGetReturnType(type)));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        g_string_append_c(signature, letter_for(LLVMTypeOf(LLVMGetParam(function, i))));
    if (LLVMIsFunctionVarArg(type))
        g_string_append_c(signature, '.');
    return g_string_free(signature, false);
}

static bool is_provided(LLVMValueRef value) {
    if (!LLVMIsDeclaration(value) || !interpreter_models(ir_name(value)))
        return false;
    if (!LLVMIsAFunction(value))
        return g_str_has_prefix(ir_name(value), "_ZT");
    g_autofree char *signature = signature_of(value);
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (!strcmp(signatures[i].name, ir_name(value)) &&
            strcmp(signatures[i].signature, signature) != 0)
            return false;
    }
    return LLVMGetFunctionCallConv(value) == LLVMCCallConv;
}

static bool is_known_name(const char *name) {
    bool is_mangled = g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R");
    // libLLVM's handle also finds the C, math and C++ libraries that it was linked with.
    return !*name || name[0] == '\1' || name[0] == '?' || (name[0] == '_' && !is_mangled) ||
           !strcmp(name, "main") || word_is_among(name, foreign_library) ||
           interpreter_models(name) || dlsym(llvm_loaded()->handle, name);
}

static void free_name(LLVMValueRef value) {
    const char *name = ir_name(value);
    if (g_str_has_prefix(name, "llvm.") || is_provided(value))
        return;
    bool is_stub = LLVMIsAFunction(value) && LLVMIsDeclaration(value);
    if (!is_stub && !is_known_name(name))
        return;
    g_autofree char *renamed =
        g_strconcat(*name ? name + (name[0] == '\1') : "unnamed", is_stub ? ".stub" : ".own", NULL);
    LLVMSetValueName2(value, renamed, strlen(renamed));
}

void free_known_names(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        free_name(function);
    }
    FOR_EACH_GLOBAL(global, module) {
        free_name(global);
    }
}
