#include "harness/reduce/tidy.h"

#include "harness/reduce/edit/cleanup.h"
#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/calls.h"
#include "ir/instructions.h"

#include <string.h>

// A NULL prefix takes the name away. All old names must go first, or LLVM adds suffixes.
static void set_name(LLVMValueRef value, const char *prefix, unsigned number) {
    char name[32] = "";
    if (prefix)
        g_snprintf(name, sizeof name, number ? "%s%u" : "%s", prefix, number);
    LLVMSetValueName2(value, name, strlen(name));
}

static void name_locals(LLVMValueRef function, bool erase) {
    unsigned arguments = 0, blocks = 0, values = 0;
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        set_name(it, erase ? NULL : "a", ++arguments);
    FOR_EACH_BLOCK(block, function) {
        const char *prefix = blocks ? "bb" : "entry";
        set_name(LLVMBasicBlockAsValue(block), erase ? NULL : prefix, blocks++);
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (!has_kind(instruction, LLVMVoidTypeKind))
                set_name(instruction, erase ? NULL : "v", ++values);
        }
    }
}

// A declaration's name may mean something to LLVM, unless it was given here.
static bool is_library_symbol(LLVMValueRef symbol) {
    const char *name = ir_name(symbol);
    bool is_plain = !*name || (strchr("fg", *name) && !name[1 + strspn(name + 1, ".0123456789")]);
    return LLVMIsDeclaration(symbol) && !is_plain;
}

static void name_symbols(LLVMModuleRef module, bool erase) {
    unsigned functions = 0, strings = 0, globals = 0;
    g_autoptr(GPtrArray) symbols = all_symbols(module);
    for (unsigned i = 0; i < symbols->len; i++) {
        LLVMValueRef symbol = symbols->pdata[i];
        if (is_library_symbol(symbol) || is_main(symbol) || is_intrinsic(symbol))
            continue;
        if (erase)
            set_name(symbol, NULL, 0);
        else if (LLVMIsAFunction(symbol))
            set_name(symbol, "f", ++functions);
        else if (LLVMIsAGlobalVariable(symbol) && is_string(symbol))
            set_name(symbol, "str", ++strings);
        else
            set_name(symbol, "g", ++globals);
    }
}

// The parser puts them back, each LLVM version in its own spelling.
static void strip_attributes(LLVMValueRef intrinsic) {
    for (unsigned index = FUNCTION_INDEX; index != LLVMCountParams(intrinsic) + 1; index++) {
        g_autoptr(GPtrArray) attributes = ir_attributes(intrinsic, index);
        for (unsigned i = 0; i < attributes->len; i++)
            ir_detach_attribute(intrinsic, index, attributes->pdata[i]);
    }
}

static GBytes *without_comments(GBytes *text) {
    g_autofree char *copy = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_auto(GStrv) lines = g_strsplit(copy, "\n", -1);
    GString *clean = g_string_new(NULL);
    for (char **line = lines; *line && line[1]; line++) {
        if (g_str_has_prefix(*line, "; Function Attrs:") || g_str_has_prefix(*line, "; ModuleID"))
            continue;
        char *comment = strstr(*line, "; preds = ");
        if (comment && g_ascii_isalnum(**line)) {
            *comment = '\0';
            g_strchomp(*line);
        }
        g_string_append(clean, *line);
        g_string_append_c(clean, '\n');
    }
    return g_string_free_to_bytes(clean);
}

GBytes *tidy_print(ir_case *source, enum naming naming) {
    LLVMSetSourceFileName(source->module, "", 0);
    if (naming == RENAME_ALL) {
        name_symbols(source->module, true);
        name_symbols(source->module, false);
    }
    FOR_EACH_FUNCTION(function, source->module) {
        if (naming == RENAME_NOTHING)
            break;
        if (LLVMGetIntrinsicID(function)) {
            strip_attributes(function);
        } else if (!LLVMIsDeclaration(function)) {
            name_locals(function, true);
            name_locals(function, false);
        }
    }
    g_autoptr(GBytes) text = case_print(source);
    return without_comments(text);
}

static LLVMValueRef address_used(LLVMValueRef instruction) {
    if (ir_is_call(instruction))
        return site_target(instruction);
    if (LLVMIsALoadInst(instruction) || LLVMIsAVAArgInst(instruction))
        return LLVMGetOperand(instruction, 0);
    return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
}

static bool points_nowhere(LLVMValueRef address) {
    return LLVMIsAConstantPointerNull(address) || LLVMIsPoison(address) ||
           (LLVMIsAConstantExpr(address) && LLVMGetConstOpcode(address) == LLVMIntToPtr);
}

unsigned count_blemishes(LLVMModuleRef module, GBytes *text) {
    static const char word[] = " undef";
    unsigned count = 0;
    gsize size;
    const char *at = g_bytes_get_data(text, &size), *end = at + size;
    while ((at = memmem(at, end - at, word, strlen(word)))) {
        at += strlen(word);
        // It weighs more than null, so that null may replace it.
        count += at == end || !g_ascii_isalnum(*at) ? 2 : 0;
    }
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef address = address_used(all->pdata[i]);
        count += address && points_nowhere(address);
    }
    return count;
}

unsigned count_foldable(LLVMModuleRef module) {
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    unsigned count = 0;
    for (unsigned i = 0; i < all->len; i++)
        count += is_foldable(all->pdata[i]);
    return count;
}
