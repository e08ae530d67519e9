#include "harness/triage/reach/evidence.h"

#include "ir/case/directives.h"
#include "ir/libllvm/library.h"

void c_case_free(c_case *in_c) {
    if (!in_c)
        return;
    g_free(in_c->text);
    g_free(in_c->arguments);
    g_free(in_c->symptom);
    g_free(in_c);
}

void reach_evidence_clear(struct reach_evidence *reach) {
    g_clear_pointer(&reach->limit, g_free);
    g_clear_pointer(&reach->wider, g_bytes_unref);
    g_clear_pointer(&reach->wider_result, check_result_free);
    g_clear_pointer(&reach->in_c, c_case_free);
}

char *c_case_command(const c_case *in_c, const char *name) {
    g_autofree char *line = one_line(name);
    const bool is_plain = g_regex_match_simple("^[-\\w.]+$", line, G_REGEX_RAW, 0);
    g_autofree char *word = is_plain ? g_strdup(line) : g_shell_quote(line);
    return g_strdup_printf("clang %s %s %s", in_c->arguments, word,
                           in_c->is_run ? "-lm -o repro && ./repro" : "-c");
}

GBytes *c_case_file(const c_case *in_c, const char *name) {
    g_autofree char *command = c_case_command(in_c, name);
    GString *file = g_string_new(NULL);
    g_string_printf(file, C_MARK ", and clang %u showed the bug on it:\n//\n//   %s\n//\n",
                    llvm_major(), command);
    g_auto(GStrv) lines = g_strsplit(in_c->symptom, "\n", -1);
    for (GStrv line = lines; *line; line++)
        g_string_append_printf(file, "// %s\n", *line);
    g_string_append_printf(file, "%s%s", *in_c->text == '\n' ? "" : "\n", in_c->text);
    return g_string_free_to_bytes(file);
}
