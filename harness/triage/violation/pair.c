#include "harness/triage/violation/pair.h"

#include "harness/reduce/edit/cleanup.h"
#include "ir/case/directives.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "support/child.h"

#include <string.h>

enum { LINK_SECONDS = 60 };

static char *without_chatter(const char *text) {
    g_autoptr(GRegex) chatter =
        g_regex_new("^(?:; ModuleID|source_filename|; Function Attrs:).*\\n| +; preds = .*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_strchug(g_regex_replace_literal(chatter, text, -1, 0, "", 0, NULL));
}

char *printed_output(const check_result *result) {
    g_autofree char *text = source_text(result->optimized);
    return without_chatter(text);
}

struct sides {
    GBytes *source;
    const check_result *result;
};

static LLVMValueRef symbol_named(LLVMModuleRef module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMGetNamedGlobal(module, name);
}

// Makes the target use the source's globals and callees. Returns those that were local there.
static GPtrArray *share_symbols(LLVMModuleRef source, LLVMModuleRef target) {
    GPtrArray *opened = g_ptr_array_new();
    g_autoptr(GPtrArray) symbols = all_symbols(target);
    for (unsigned i = 0; i < symbols->len; i++) {
        LLVMValueRef copy = symbols->pdata[i], original = symbol_named(source, ir_name(copy));
        if (!original || LLVMIsDeclaration(copy))
            continue;
        make_declaration(copy);
        if (global_is_local(original)) {
            LLVMSetLinkage(original, LLVMExternalLinkage);
            g_ptr_array_add(opened, original);
        }
    }
    return opened;
}

static bool rename_function(LLVMModuleRef module, const char *from, const char *to) {
    LLVMValueRef function = module ? LLVMGetNamedFunction(module, from) : NULL;
    if (function)
        LLVMSetValueName2(function, to, strlen(to));
    return function;
}

static void link_sides(void *argument, GString *reply) {
    const struct sides *sides = argument;
    const char *name = sides->result->example->function;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef source = module_parse(context, "source", sides->source, NULL);
    LLVMModuleRef target = module_parse(context, "target", sides->result->optimized, NULL);
    if (!rename_function(source, name, "src") || !rename_function(target, name, "tgt"))
        return;
    g_autoptr(GPtrArray) opened = share_symbols(source, target);
    if (LLVMLinkModules2(source, target))
        return;
    for (unsigned i = 0; i < opened->len; i++)
        LLVMSetLinkage(opened->pdata[i], LLVMInternalLinkage);
    char *text = LLVMPrintModuleToString(source);
    g_string_append(reply, text);
    LLVMDisposeMessage(text);
}

char *source_target_pair(GBytes *source, const check_result *result) {
    struct child_result child =
        child_run(link_sides, &(struct sides){source, result}, LINK_SECONDS);
    g_autofree char *text = without_chatter(child.finished ? child.reply->str : "");
    child_result_clear(&child);
    struct check_options options = check_defaults();
    options.compares_src_with_tgt = true;
    g_autoptr(GBytes) pair = g_bytes_new(text, strlen(text));
    g_autoptr(check_result) checked = check_source("pair", pair, &options);
    return checked->example ? g_steal_pointer(&text) : NULL;
}
