#include "harness/import/languages/rustc.h"

#include <string.h>

#include "harness/import/languages/crates.h"
#include "harness/import/languages/library.h"
#include "harness/import/languages/tool.h"
#include "ir/attributes.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/rustc.h"
#include "support/error.h"
#include "support/files.h"

enum { WIDEST_WORD = 16 };

bool has_rust_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, ".rs") == 0;
}

static bool mentions(const char *text, const char *pattern) {
    return text && g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

char *compile_with_rustc(const char *path, GBytes *source, GError **error) {
    g_autofree char *rustc = find_rustc(error);
    if (!rustc) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    // Below level 2, rustc leaves out attributes and borrows generic code from other crates.
    g_strv_builder_add_many(command, rustc, "-Copt-level=2", NULL);
    // rustc refuses these if they come twice.
    const char *options = g_getenv(RUSTC_OPTIONS_VARIABLE);
    g_autofree char *text = source_text(source);
    if (!mentions(options, "--edition"))
        g_strv_builder_add(command, "--edition=2021");
    if (!mentions(options, "--crate-name"))
        g_strv_builder_add(command, "--crate-name=case");
    if (!mentions(options, "--cap-lints"))
        g_strv_builder_add(command, "--cap-lints=allow");
    if (!mentions(text, "\\bfn\\s+main\\s*\\(")) {
        if (!mentions(options, "--crate-type"))
            g_strv_builder_add(command, "--crate-type=lib");
        // Otherwise a small function is left for the crates that call it to compile.
        g_strv_builder_add(command, "-Clink-dead-code");
    }
    if (!add_user_options(command, RUSTC_OPTIONS_VARIABLE, error))
        return NULL;
    // The one codegen unit is written to a file first.
    g_autofree char *folder = g_dir_make_tmp("diverge-rustc-XXXXXX", error);
    if (!folder)
        return NULL;
    g_strv_builder_add_many(command, "--target=" TARGET_TRIPLE, "--error-format=short",
                            "-Cno-prepopulate-passes", "-Ccodegen-units=1", "--emit=llvm-ir=-",
                            "--out-dir", folder, NULL);
    char *ir = run_front_end(command, path, error);
    remove_tree(folder);
    return ir;
}

// The standard library scans bytes a word at a time from the first aligned address, and so branches
// on low bits that only an object's alignment fixes.
static void align_objects(LLVMModuleRef module) {
    FOR_EACH_GLOBAL(global, module) {
        if (!LLVMIsDeclaration(global) && !LLVMGetSection(global))
            LLVMSetAlignment(global, MAX(LLVMGetAlignment(global), WIDEST_WORD));
    }
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef slot = instructions->pdata[i];
        if (LLVMIsAAllocaInst(slot) && LLVMGetAlignment(slot) < sizeof(uint64_t))
            LLVMSetAlignment(slot, sizeof(uint64_t));
    }
}

// rustc makes the allocator's entry points only when it links, so library/ has them. Their symbols
// hold a hash of rustc's version.
static void demangle_allocator(LLVMModuleRef module) {
    g_autoptr(GRegex) regex = g_regex_new("^_RNvC\\w+___rustc\\d+_(__rust_\\w+)$", 0, 0, NULL);
    FOR_EACH_FUNCTION(function, module) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!LLVMIsDeclaration(function) || !g_regex_match(regex, ir_name(function), 0, &match))
            continue;
        g_autofree char *name = g_match_info_fetch(match, 1);
        LLVMSetValueName2(function, name, strlen(name));
    }
}

// The standard library takes its arguments from elsewhere, and a stored case has none.
static void drop_parameters_of_main(LLVMModuleRef module) {
    LLVMValueRef main = LLVMGetNamedFunction(module, "main");
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(main));
    if (!LLVMGetFirstUse(main))
        function_retype(main, LLVMFunctionType(result, NULL, 0, false), NULL);
}

bool link_rust_standard_library(LLVMModuleRef module, GError **error) {
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    drop_parameters_of_main(module);
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function))
            g_hash_table_add(own, function);
    }
    g_autofree char *folder = ask_rustc("--print=target-libdir", error);
    const bool unwinds = !mentions(g_getenv(RUSTC_OPTIONS_VARIABLE), "panic=\\W?abort");
    if (!folder || !link_crates(module, folder, unwinds, error))
        return false;
    align_objects(module);
    // With -g, main reads this only to keep it, and its section is not loaded.
    LLVMValueRef scripts = LLVMGetNamedGlobal(module, "__rustc_debug_gdb_scripts_section__");
    if (scripts)
        LLVMSetSection(scripts, "");
    demangle_allocator(module);
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        forget_allocator(function);
        if (!g_hash_table_contains(own, function))
            mark_as_library_code(function);
    }
    return true;
}
