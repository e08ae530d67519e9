#include "harness/triage/violation/operations.h"

#include "ir/case/directives.h"
#include "support/words.h"

#include <string.h>

#define NAME "(?:[-\\w.$]+|\"[^\"]*\")"
#define OVERLOAD "\\.(?:(?:nx)?v\\d+)?(?:[ifp]\\d+|bf16|ppcf128)"

char *printed_operation(const char *line) {
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new("^ *(?:%" NAME " = )?(?:(?:must|no)?tail )?"
                            "(?|call [^@]*@(llvm\\.[\\w.]+?)(?:" OVERLOAD ")*\\(|([a-z_]+)(?: |$))",
                            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GStrv printed_operations(GBytes *text) {
    g_autofree char *whole = source_text(text);
    g_auto(GStrv) lines = g_strsplit(whole, "\n", -1);
    GPtrArray *operations = g_ptr_array_new();
    for (GStrv line = lines; *line; line++) {
        // The further lines of an instruction are indented more.
        const bool is_instruction = strspn(*line, " ") == 2;
        g_autofree char *name = is_instruction ? printed_operation(*line) : NULL;
        if (!name || word_is_among(name, "ret br unreachable llvm.lifetime.*"))
            continue;
        const bool is_equality =
            g_str_equal(name, "icmp") && (strstr(*line, " eq ") || strstr(*line, " ne "));
        g_ptr_array_add(operations, g_strdup(is_equality ? "icmp eq" : name));
    }
    g_ptr_array_sort(operations, by_text);
    g_ptr_array_add(operations, NULL);
    return (GStrv)g_ptr_array_free(operations, false);
}
