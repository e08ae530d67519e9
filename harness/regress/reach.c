#include "harness/regress/reach.h"

#include "harness/regress/suite.h"
#include "harness/triage/triage.h"
#include "ir/case/directives.h"
#include "support/error.h"
#include "support/files.h"

static char *c_path_of(const char *path) {
    return g_strdup_printf("%.*s.c", (int)(strrchr(path, '.') - path), path);
}

static bool write_c_program(const char *path, GBytes *program, GError **error) {
    if (file_lacks(path, C_MARK))
        return fail_with(error, "%s would be overwritten, and diverge did not write it", path);
    return write_bytes(path, program, error);
}

// After the line that names the bucket, where there is one.
static char *with_reach(const char *text, enum reach reach) {
    g_autoptr(GRegex) old =
        g_regex_new("^; " REACH_KEY ":.*\\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(old, text, -1, 0, "", 0, NULL);
    const char *bucket = strstr(bare, "; bucket: "), *end = bucket ? strchr(bucket, '\n') : NULL;
    const char *rest = end ? end + 1 : bare;
    return g_strdup_printf("%.*s; " REACH_KEY ": %s%s\n%s", (int)(rest - bare), bare,
                           reach_name(reach), strstr(bare, "\r\n") ? "\r" : "", rest);
}

bool suite_rank(const char *path, char **summary, GError **error) {
    g_autoptr(GBytes) source = source_read(path, error);
    g_autofree char *raw = NULL;
    if (!source || !g_file_get_contents(path, &raw, NULL, error))
        return false;
    if (!g_str_has_suffix(path, ".ll") || !is_plain_ir_text(source, raw))
        return fail_with(
            error, "%s: only plain IR text can hold a rank; --add makes a copy that is", path);
    const struct reduce_options options = reduce_defaults();
    g_autoptr(finding) found = triage_reduced(path, source, &options);
    if (found->ending == REDUCE_NOT_FAILING) {
        *summary =
            g_strdup_printf("not ranked: %s on this LLVM", verdict_name(found->result->verdict));
        return true;
    }
    g_autofree char *recorded = source_directive(source, REACH_KEY);
    enum reach reach = REACH_OFF_PATH;
    reach_from_name(recorded, &reach);
    const char *limit = reach < found->reach.rank ? NULL : found->reach.limit;
    reach = MIN(reach, found->reach.rank);

    g_autofree char *c_path = c_path_of(path), *c_name = g_path_get_basename(c_path);
    const c_case *in_c = found->reach.in_c;
    g_autoptr(GBytes) program = in_c ? c_case_file(in_c, c_name) : NULL;
    *summary = g_strconcat(reach_name(reach), limit ? ": it needs " : "", limit ? limit : "",
                           in_c ? "; wrote " : NULL, c_name, NULL);
    g_autofree char *ranked = with_reach(raw, reach);
    return write_file(path, ranked, -1, error) &&
           (!in_c || write_c_program(c_path, program, error));
}

bool copy_c_program(const char *original, const char *copy, GError **error) {
    g_autofree char *from = g_str_has_suffix(original, ".ll") ? c_path_of(original) : NULL;
    g_autofree char *text = NULL;
    if (!from || !g_file_get_contents(from, &text, NULL, NULL) || !g_str_has_prefix(text, C_MARK))
        return true;
    g_autofree char *to = c_path_of(copy);
    g_autofree char *old_name = g_path_get_basename(from), *name = g_path_get_basename(to);
    GString *program = g_string_new(text);
    g_string_replace(program, old_name, name, 1);
    g_autoptr(GBytes) renamed = g_string_free_to_bytes(program);
    return write_c_program(to, renamed, error);
}
