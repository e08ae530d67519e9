#include "harness/import/front_end.h"

#include <string.h>

#include "harness/import/languages/clang.h"
#include "harness/import/languages/library.h"
#include "harness/import/languages/rustc.h"
#include "harness/import/pack.h"
#include "harness/import/retarget.h"
#include "harness/import/slice.h"
#include "ir/calls.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/instructions.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/rustc.h"
#include "support/child.h"
#include "support/error.h"

enum { LINK_SECONDS = 120 };

enum language { LANGUAGE_IR, LANGUAGE_C, LANGUAGE_RUST };

// The first byte of the child's reply. Without one, the input stays as it is.
enum { REPLY_MODULE = 'M', REPLY_ERROR = 'E' };

struct program {
    GBytes *source;
    enum language language;
};

bool needs_front_end(const char *path) {
    return clang_language_of(path) || has_rust_extension(path);
}

GBytes *without_default_cpu(GBytes *source) {
    if (source_is_bitcode(source))
        return g_bytes_ref(source);
    g_autofree char *text = source_text(source);
    if (!strstr(text, "\"target-cpu\"") || strlen(text) != g_bytes_get_size(source))
        return g_bytes_ref(source);
    // A group may not be empty, so the attribute gives way to one that asks for nothing.
    GString *edited = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (char **next = lines; *next; next++) {
        g_string_assign(line, *next);
        if (g_str_has_prefix(*next, "attributes #") &&
            g_string_replace(line, " \"target-cpu\"=\"x86-64\"", "", 1)) {
            g_string_replace(line, " \"tune-cpu\"=\"generic\"", "", 1);
            g_string_replace(line, "{ }", "{ \"target-features\"=\"\" }", 1);
        }
        g_string_append_printf(edited, "%s%s", line->str, next[1] ? "\n" : "");
    }
    return g_string_free_to_bytes(edited);
}

// Each on the line where it was, as messages name that.
static void append_directives(GString *text, GBytes *source) {
    unsigned line = 1;
    for (struct directive next = {0}; source_next_directive(source, &next); line++) {
        for (; line < next.line; line++)
            g_string_append_c(text, '\n');
        const char *start = (const char *)g_bytes_get_data(source, NULL) + next.start;
        g_string_append_len(text, start, next.value + next.length - start);
        g_string_append_c(text, '\n');
    }
}

// System headers ask __builtin_constant_p and __builtin_object_size to choose between two ways to
// the same result. LLVM may answer that it does not know, and the interpreter cannot follow both.
static void answer_unknown(LLVMModuleRef module) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        const bool asks_size = ir_calls(call, "llvm.objectsize");
        if (!LLVMIsACallInst(call) || !(asks_size || ir_calls(call, "llvm.is.constant")))
            continue;
        const bool asks_upper_bound = asks_size && LLVMIsNull(LLVMGetOperand(call, 1));
        LLVMReplaceAllUsesWith(call, asks_upper_bound ? LLVMConstAllOnes(LLVMTypeOf(call))
                                                      : LLVMConstNull(LLVMTypeOf(call)));
        LLVMInstructionEraseFromParent(call);
    }
}

// Even a short one is near the limit for a case. Most of it is never run, or dropped before it is
// compiled.
static void shrink_rust_program(LLVMModuleRef module) {
    strip_unmodelled_metadata(module);
    trim_library(module);
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++)
        LLVMSetValueName2(instructions->pdata[i], "", 0);
}

// What does not parse or verify is left for the command to report.
static void link_program(void *argument, GString *reply) {
    const struct program *program = argument;
    g_autoptr(ir_case) parsed = case_parse("", program->source, NULL);
    if (!parsed || parsed->header.expectation != EXPECT_NOTHING)
        return;
    LLVMModuleRef module = parsed->module;
    LLVMValueRef main = LLVMGetNamedFunction(module, "main");
    if (!main || LLVMIsDeclaration(main) || !is_native_triple(LLVMGetTarget(module)) ||
        !module_verify(module, NULL))
        return;
    drop_stream_setup_reference(module);
    if (program->language == LANGUAGE_C)
        settle_constructors(module);
    g_autoptr(GError) error = NULL;
    const bool is_rust = program->language == LANGUAGE_RUST;
    const bool has_crates = !is_rust || link_rust_standard_library(module, &error);
    answer_unknown(module);
    const int supplied = has_crates ? link_library(module, is_rust, &error) : -1;
    if (supplied < 0) {
        g_string_append_printf(reply, "%c%s", REPLY_ERROR, error->message);
    } else if (supplied || program->language != LANGUAGE_IR) {
        if (is_rust)
            shrink_rust_program(module);
        g_string_append_c(reply, REPLY_MODULE);
        if (program->language == LANGUAGE_IR)
            append_directives(reply, program->source);
        g_autoptr(GBytes) text = case_print(&(ir_case){.module = module});
        g_string_append_len(reply, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    }
}

static GBytes *link_in_child(const char *path, GBytes *source, enum language language,
                             GError **error) {
    struct child_result child =
        child_run(link_program, &(struct program){source, language}, LINK_SECONDS);
    const char *reply = child.finished ? child.reply->str : "";
    GBytes *linked = NULL;
    if (*reply == REPLY_ERROR)
        fail_with(error, "%s: %s", path, reply + 1);
    else if (*reply == REPLY_MODULE)
        linked = g_bytes_new(reply + 1, child.reply->len - 1);
    else if (!child.finished && language != LANGUAGE_IR)
        fail_with(error, "%s: LLVM fails while linking its libraries: %s", path,
                  g_strstrip(child.diagnostics->str));
    else
        linked = g_bytes_ref(source);
    child_result_clear(&child);
    return linked;
}

GBytes *with_library(const char *name, GBytes *source, GError **error) {
    return needs_front_end(name) || !may_need_library(source)
               ? g_bytes_ref(source)
               : link_in_child(name, source, LANGUAGE_IR, error);
}

static char *compile_rust(const char *path, GBytes *source, GError **error) {
    const unsigned major = rustc_llvm_major(error);
    if (major > llvm_major())
        fail_with(
            error,
            "rustc writes the IR of LLVM %u, which LLVM %u cannot read; pass --llvm rustc, or "
            "name an older rustc in RUSTC",
            major, llvm_major());
    else if (major)
        return compile_with_rustc(path, source, error);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

GBytes *read_as_ir(const char *path, GError **error) {
    if (pack_has_extension(path)) {
        fail_with(error, "%s: a corpus pack holds many cases; 'diverge import' writes them out",
                  path);
        return NULL;
    }
    // Reading source code too holds it to the same limits.
    g_autoptr(GBytes) source = source_read(path, error);
    if (!source || !needs_front_end(path))
        return g_steal_pointer(&source);
    const bool is_rust = has_rust_extension(path);
    char *text = is_rust ? compile_rust(path, source, error) : compile_with_clang(path, error);
    g_autoptr(GBytes) compiled = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    g_autoptr(GBytes) linked =
        text ? link_in_child(path, compiled, is_rust ? LANGUAGE_RUST : LANGUAGE_C, error) : NULL;
    return linked ? without_default_cpu(linked) : NULL;
}
