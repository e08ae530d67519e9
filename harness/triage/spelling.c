#include "harness/triage/spelling.h"

#include "harness/triage/directives.h"

#include <string.h>

// Text up to the next comma or bracket that is not within a vector constant or a splat.
#define OPERAND "(?:[^,()<>\\n]|<[^<>\\n]*>|\\([^()\\n]*\\))*"
// A masked access up to its address, which is the second operand of those that write.
#define MASKED                                                                                     \
    "@llvm\\.masked\\.(?:(?:load|gather)\\.\\w+\\.\\w+\\(|(?:store|scatter)\\.\\w+\\.\\w+"         \
    "\\(" OPERAND ", )"

static const char *const rewrites[][2] = {
    {" captures\\(none\\)", " nocapture"},
    // LLVM 22 made the alignment an attribute, and dropped the size of a lifetime.
    {"(" MASKED "(?!" OPERAND " align |" OPERAND ", i32[ ,])" OPERAND "), ", "\\1, i32 1, "},
    {"(" MASKED OPERAND "?) align (\\d+)(" OPERAND "), (?!i32)", "\\1\\3, i32 \\2, "},
    {"^(declare .*" MASKED OPERAND ", i32) 1,", "\\1,"},
    {"(@llvm\\.lifetime\\.\\w+\\.p0\\()ptr", "\\1i64 -1, ptr"},
    {"^(declare void @llvm\\.lifetime\\.\\w+\\.p0\\(i64) -1", "\\1"},
};

GBytes *in_older_spelling(GBytes *source) {
    char *text = source_text(source);
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(rewrites[i][0], G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        char *rewritten = g_regex_replace(regex, text, -1, 0, rewrites[i][1], 0, NULL);
        if (rewritten) {
            g_free(text);
            text = rewritten;
        }
    }
    return g_bytes_new_take(text, strlen(text));
}
