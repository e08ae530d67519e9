#include "oracles/check/signature.h"

#include "ir/case/directives.h"
#include "ir/libllvm/demangle.h"
#include "ir/libllvm/objects.h"
#include "support/words.h"

#include <dlfcn.h>

// What clang and GCC put before the name of a class.
#define NAMESPACES_PATTERN "(?:(?:\\(anonymous namespace\\)|\\{anonymous\\}|\\w+)::)*"

enum { NAMED_FRAMES = 8, LONGEST_MESSAGE = 200 };

static char *captured(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *general_message(const char *message) {
    static const char *const rewrites[][2] = {
        // Of a node that cannot be selected, the operation is what counts.
        {"^(Cannot select): (?:0x\\w+|t\\d+): \\S+ = ([\\w:]+).*", "\\1: \\2"},
        {" *\\(?in function:? .*", ""},
        {"[%@](?!llvm\\.)(\"[^\"]*\"|[-\\w.$]+)", "_"},
        {"\\b0x[[:xdigit:]]+|(?<![[:alpha:]\\d])\\d+|(?<=\\b[itv])\\d+", "N"},
    };
    char *text = g_strndup(message, strcspn(message, "\n"));
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autoptr(GRegex) regex = g_regex_new(rewrites[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *old = text;
        text = g_regex_replace(regex, old, -1, 0, rewrites[i][1], 0, NULL);
    }
    text[strnlen(text, LONGEST_MESSAGE)] = '\0';
    return g_strstrip(text);
}

char *whole_message(const char *message, const char *reason) {
    g_autoptr(GRegex) regex =
        g_regex_new("in function:? (?:'[^']*'|\\S+)\\S* (.+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!reason || !g_regex_match(regex, reason, 0, &match))
        return one_line(message);
    g_autofree char *rest = g_match_info_fetch(match, 1);
    g_autofree char *general = general_message(rest);
    g_autofree char *whole = g_strconcat(message, " ", general, NULL);
    return one_line(whole);
}

bool is_deliberate_refusal(const char *message) {
    static const char pattern[] =
        "not (yet |currently )?(supported|implemented)|unimplemented|(does not|doesn't) support|"
        "only supported|supported only|unsupported (?!library call)|must be lowered|"
        "^Cannot select: intrinsic|^unable to (legalize|translate|lower|map)|^cannot select: .*G_|"
        "failed to perform tail call elimination|did not reach a fixpoint|requires MemorySSA|"
        "register name|is allocatable|no GCMetadataPrinter|register return with|"
        "may not be called directly|X86 interrupts|Invalid \\w+ requested|already defined|"
        "emitted multiple times|Can't handle guaranteed tail call|section type conflict|"
        "with arbitrary operand bundles|incompatible with retpoline|"
        "cannot lower memory intrinsic in address space|inalloca|preallocated|"
        "Segmented stacks|HiPE|Undefined temporary symbol";
    g_autofree char *line = g_strndup(message, strcspn(message, "\n"));
    return g_regex_match_simple(pattern, line, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool recurs(const struct crash *crash, int index) {
    for (int i = 0; i < crash->depth; i++) {
        if (i != index && crash->frames[i] == crash->frames[index])
            return true;
    }
    return false;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Where in its cycle a recursion runs out of stack is chance, so that cycle is sorted.
void name_frames(const struct crash *crash, GPtrArray *names) {
    static const char reporters[] = "llvm::report* llvm::llvm_unreachable_internal LLVM* "
                                    "llvm::LLVMContext::diagnose llvm::LLVMContext::emitError";
    Dl_info found;
    const bool overflowed = crash->kind == CRASH_STACK_OVERFLOW;
    for (int i = 0; i < crash->depth && (overflowed || names->len < NAMED_FRAMES); i++) {
        // A return address can lie just past a function that ends in a call.
        if ((overflowed && !recurs(crash, i)) || !dladdr((char *)crash->frames[i] - 1, &found) ||
            !llvm_holds_address(crash->frames[i]) || !found.dli_sname)
            continue;
        g_autofree char *name = short_name(found.dli_sname);
        if (!word_is_among(name, reporters) &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    if (overflowed)
        g_ptr_array_sort(names, compare_names);
}

char *running_pass(const char *list, const GPtrArray *stack) {
    // LLVM knows a plugin's pass only by its class, which may be in a namespace.
    char *pass = captured("Running pass (?|'(.*?)' on |\"" NAMESPACES_PATTERN "([^\"<(]*))", list);
    for (unsigned i = 0; !pass && i < stack->len; i++)
        pass = captured("^llvm::(\\w+Pass)::run$", stack->pdata[i]);
    return pass;
}

char *machine_code_error(const char *diagnostics) {
    return captured("^\\*\\*\\* (Bad machine code: .*) \\*\\*\\*$", diagnostics);
}

char *machine_code_pass(const char *diagnostics) {
    return captured("^# After (.+)$", diagnostics);
}

static unsigned only_line_with(const char *text, size_t size, const char *quote, size_t length) {
    const char *found = memmem(text, size, quote, length);
    if (!found || memmem(found + 1, text + size - found - 1, quote, length))
        return 0;
    unsigned line = 1;
    for (const char *at = text; at < found; at++)
        line += *at == '\n';
    return line;
}

// LLVM prints more than people write, such as alignments, so ever shorter starts are tried.
unsigned quoted_line(GBytes *source, const char *message) {
    enum { QUOTES = 4, LONGEST_QUOTE = 120 };
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    g_auto(GStrv) quotes = g_strsplit(message, "\n", QUOTES + 2);
    for (unsigned i = 1; !source_is_bitcode(source) && i < MIN(g_strv_length(quotes), QUOTES);
         i++) {
        const char *quote = g_strstrip(quotes[i]);
        for (size_t length = strnlen(quote, LONGEST_QUOTE); length > strlen("%a ="); length--) {
            if (quote[length] && !strchr(" ,", quote[length]))
                continue;
            const unsigned line = only_line_with(text, size, quote, length);
            if (line)
                return line;
        }
    }
    return 0;
}
