// Drops single entries of the lists that a module keeps for LLVM: constructors, `llvm.used`, module
// flags and the hints of a loop. Other metadata has a fixed shape, which the verifier may not
// check.
#include "harness/reduce/edit/cleanup.h"
#include "harness/reduce/steps/step.h"
#include "ir/instructions.h"

#include <string.h>

// A site is the `index`th entry of the global `value`.
static void collect_symbols(edit *work) {
    FOR_EACH_GLOBAL(global, work->module) {
        if (LLVMGetLinkage(global) != LLVMAppendingLinkage || !is_intrinsic(global) ||
            LLVMIsDeclaration(global))
            continue;
        for (unsigned index = LLVMGetArrayLength2(LLVMGlobalGetValueType(global)); index--;)
            ADD_SITE(work, .value = global, .index = index);
    }
}

static void drop_symbols(edit *work, const struct site *sites, unsigned count) {
    LLVMValueRef old = sites->value;
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (unsigned i = 0; i < LLVMGetArrayLength2(type); i++)
        g_ptr_array_add(entries, LLVMGetAggregateElement(LLVMGetInitializer(old), i));
    g_ptr_array_remove_range(entries, sites[count - 1].index, count);
    if (entries->len) {
        LLVMValueRef value =
            LLVMConstArray2(LLVMGetElementType(type), (LLVMValueRef *)entries->pdata, entries->len);
        LLVMValueRef list = LLVMAddGlobal(work->module, LLVMTypeOf(value), "");
        LLVMSetInitializer(list, value);
        LLVMSetLinkage(list, LLVMAppendingLinkage);
        LLVMSetSection(list, LLVMGetSection(old));
        ir_take_name(list, old);
    }
    delete_symbol(old);
}

const struct step step_listed_symbols = {"dropping constructors", 0, collect_symbols,
                                         .apply_group = drop_symbols};

// The last entry of named metadata goes with its line (words.c). A loop's first is the loop itself.
static bool is_list(const edit *work, const char *name) {
    if (!g_ascii_isdigit(name[1]))
        return true;
    g_autofree char *attachment = g_strdup_printf("!llvm\\.loop %s\\b", name);
    return g_regex_match_simple(attachment, work->text->str, G_REGEX_RAW, 0);
}

static void add_entries(edit *work, unsigned start, unsigned end, bool keeps_first) {
    const char *text = work->text->str;
    for (unsigned at = start; at < end;) {
        unsigned length = strcspn(text + at, ",}");
        if (at > start || !keeps_first)
            ADD_SITE(work, .index = at, .length = length);
        at += length + strlen(", ");
    }
}

// A site is `length` bytes of the text at offset `index`.
static void collect_metadata(edit *work) {
    g_autoptr(GRegex) regex = g_regex_new("^(![\\w.]+) = (?:distinct )?!\\{(!\\d+(?:, !\\d+)+)\\}$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, work->text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        int start, end;
        g_match_info_fetch_pos(match, 2, &start, &end);
        if (is_list(work, name))
            add_entries(work, start, end, g_ascii_isdigit(name[1]));
    }
}

static void drop_metadata(edit *work, const struct site *sites, unsigned count) {
    const unsigned comma = strlen(", ");
    for (const struct site *site = sites + count; site-- > sites;) {
        const char *entry = work->text->str + site->index;
        unsigned after = entry[site->length] == ',' ? comma : 0;
        unsigned before = !after && entry[-1] == ' ' ? comma : 0;
        g_string_erase(work->text, site->index - before, before + site->length + after);
    }
}

const struct step step_listed_metadata = {"dropping module flags and loop hints", EDITS_TEXT,
                                          collect_metadata, .apply_group = drop_metadata};
