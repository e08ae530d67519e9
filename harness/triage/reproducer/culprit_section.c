#include "harness/triage/reproducer/culprit_section.h"

#include "ir/case/directives.h"

#include <string.h>

#define HEADING "## Likely culprits\n"
#define NEXT_HEADING "## Versions\n"

static void append_code(GString *report, const char *before, const char *text) {
    g_autofree char *line = g_strdelimit(one_line(text), "`", '\'');
    if (*line)
        g_string_append_printf(report, "%s`%s`", before, line);
}

void append_culprits(GString *report, const char *const *culprits, const char *const *places,
                     unsigned count) {
    if (count)
        g_string_append(report, HEADING "\nThe functions of LLVM that are most likely at fault, "
                                        "likeliest first:\n\n");
    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(report, "%u.", i + 1);
        append_code(report, " ", culprits[i]);
        append_code(report, " in ", places[i]);
        g_string_append(report, i + 1 < count ? "\n" : "\n\n");
    }
}

char *with_culprits(const char *report, const GPtrArray *culprits, const GPtrArray *places) {
    const char *next = g_strrstr(report, "\n" NEXT_HEADING);
    if (!next)
        return g_strdup(report);
    const char *own = g_strrstr_len(report, next - report, "\n" HEADING);
    GString *text = g_string_new_len(report, (own ? own : next) + 1 - report);
    append_culprits(text, (const char *const *)culprits->pdata, (const char *const *)places->pdata,
                    MIN(culprits->len, places->len));
    return g_string_free(g_string_append(text, next + 1), false);
}
