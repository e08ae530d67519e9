#include "harness/import/languages/clang.h"

#include <string.h>

#include "harness/import/languages/tool.h"
#include "ir/case/case.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/libllvm/library.h"
#include "support/error.h"
#include "support/paths.h"

enum { OLDEST_CLANG = 15 }; // The first to write opaque pointers.
enum { DEFAULT_PRIORITY = 65535 };

const char *clang_language_of(const char *path) {
    static const char *const cpp_extensions[] = {".cpp", ".cc", ".cxx", ".c++", NULL};
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    if (strcmp(extension, ".c") == 0)
        return "c";
    return g_strv_contains(cpp_extensions, extension) ? "c++" : NULL;
}

static char *find_clang(void) {
    char *clang = llvm_companion_tool("clang");
    for (unsigned major = llvm_major() - 1; !clang && major >= OLDEST_CLANG; major--) {
        g_autofree char *name = g_strdup_printf("clang-%u", major);
        clang = g_find_program_in_path(name);
    }
    return clang;
}

static char *run_clang(const char *clang, const char *language, const char *path, GError **error) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    // At -O0 every function would be marked optnone.
    g_strv_builder_add_many(command, clang, "-target", TARGET_TRIPLE, "-O1", "-ffp-contract=off",
                            "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-fno-crash-diagnostics",
                            "-w", "-x", language, NULL);
    if (!add_user_options(command, CLANG_OPTIONS_VARIABLE, error))
        return NULL;
    g_autofree char *headers = data_path("library/include");
    g_strv_builder_add_many(command, "-isystem", headers, "-S", "-emit-llvm", "-Xclang",
                            "-disable-llvm-passes", "-o", "-", NULL);
    return run_front_end(command, path, error);
}

char *compile_with_clang(const char *path, GError **error) {
    g_autofree char *clang = find_clang();
    if (!clang) {
        fail_with(error, "%s: C and C++ need clang-%u or an older clang, and none is installed",
                  path, llvm_major());
        return NULL;
    }
    // FILE.C is C where names ignore case, and C++ by Unix tradition.
    if (g_str_has_suffix(path, ".C")) {
        char *as_c = run_clang(clang, "c", path, NULL);
        return as_c ? as_c : run_clang(clang, "c++", path, error);
    }
    return run_clang(clang, clang_language_of(path), path, error);
}

// The `id` of a locale's facet. Its constructor does nothing, and the library has no use for it.
static bool is_for_facet(LLVMValueRef entry) {
    LLVMValueRef variable = LLVMIsAGlobalVariable(ir_constant_element(entry, 2));
    return variable && g_pattern_match_simple("_ZNSt*E2idE", ir_name(variable));
}

void settle_constructors(LLVMModuleRef module) {
    static const char name[] = "llvm.global_ctors";
    LLVMValueRef global = LLVMGetNamedGlobal(module, name);
    LLVMValueRef list = global ? LLVMGetInitializer(global) : NULL;
    const unsigned count = list ? ir_element_count(LLVMTypeOf(list)) : 0;
    if (!count)
        return;
    g_autofree LLVMValueRef *entries = g_new(LLVMValueRef, count);
    unsigned priority = DEFAULT_PRIORITY, first = count;
    for (unsigned i = count; i-- > 0;) {
        LLVMValueRef entry = ir_constant_element(list, i), fields[3];
        if (is_for_facet(entry))
            continue;
        for (unsigned k = 0; k < G_N_ELEMENTS(fields); k++)
            fields[k] = ir_constant_element(entry, k);
        if (priority && LLVMConstIntGetZExtValue(fields[0]) == DEFAULT_PRIORITY)
            fields[0] = LLVMConstInt(LLVMTypeOf(fields[0]), priority--, false);
        entries[--first] = LLVMConstNamedStruct(LLVMTypeOf(entry), fields, G_N_ELEMENTS(fields));
    }
    LLVMDeleteGlobal(global);
    if (first == count)
        return;
    list = LLVMConstArray2(LLVMTypeOf(entries[first]), entries + first, count - first);
    global = LLVMAddGlobal(module, LLVMTypeOf(list), name);
    LLVMSetLinkage(global, LLVMAppendingLinkage);
    LLVMSetInitializer(global, list);
}

void drop_stream_setup_reference(LLVMModuleRef module) {
    size_t length;
    const char *assembly = LLVMGetModuleInlineAsm(module, &length);
    g_autofree char *text = g_strndup(assembly, length);
    if (length && g_str_equal(g_strstrip(text), ".globl _ZSt21ios_base_library_initv"))
        LLVMSetModuleInlineAsm2(module, "", 0);
}
