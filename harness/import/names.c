#include "harness/import/names.h"

#include <dlfcn.h>
#include <string.h>

#include "ir/instructions.h"
#include "ir/libllvm/library.h"
#include "ir/managed/deopt.h"
#include "oracles/interpreter/interpreter.h"
#include "support/words.h"

// No driver can make a stream for these, so they get stubs.
static const char stream_functions[] = "fprintf vfprintf fputs putc fputc fwrite fflush";

// What LLVM's TargetLibraryInfo knows beyond the libraries of a Linux host.
static const char foreign_library[] =
    "_Zn* _Zd* _ZGV* vec_* fls* memset_pattern* reallocf strlc* strnstr iprintf siprintf fiprintf "
    "sinpi* cospi* sincospi* fmaximum* fminimum*";

static bool is_provided(LLVMValueRef value) {
    const char *name = ir_name(value);
    if (!LLVMIsDeclaration(value) || !interpreter_models(name))
        return false;
    if (!LLVMIsAFunction(value))
        return g_str_has_prefix(name, "_ZT");
    return strcmp(name, "__gxx_personality_v0") == 0 || strcmp(name, DEOPTIMIZE_SYMBOL) == 0 ||
           (is_library_declaration(value) && !word_is_among(name, stream_functions));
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
