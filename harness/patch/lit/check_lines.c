#include "harness/patch/lit/check_lines.h"

#include "harness/patch/lit/renaming.h"

#include <string.h>

// The first versions of update_test_checks.py with each habit.
enum { WHOLE_DEFINE_VERSION = 2, PARENTHESIS_VERSION = 3, BLOCK_VARIABLE_VERSION = 5 };

// A pattern need not match a whole line: without this, `ret i8 1` passes for `ret i8 12`.
#define LINE_END "{{$}}"

struct variables {
    const struct entity *function;
    const struct check_style *style;
    GHashTable *by_symbol, *taken;
    GHashTable *blocks; // Those that get a variable; true for the ones that something refers to.
};

static char *replaced(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static void append_literal(GString *pattern, const char *start, const char *end) {
    for (const char *at = start; at < end; at++) {
        if ((*at == '[' || *at == '{') && at[1] == *at)
            g_string_append_printf(pattern, "{{\\%c}}", *at);
        else
            g_string_append_c(pattern, *at);
    }
}

static bool is_taken(const struct variables *variables, const char *symbol, const char *name) {
    g_autofree char *definition = g_strdup_printf("[[%s:", name);
    return g_hash_table_contains(variables->taken, name) ||
           (*symbol != '%' && strstr(variables->style->test, definition));
}

static const char *new_variable(struct variables *variables, const char *symbol) {
    const char *kind = *symbol == '#'                                     ? "ATTR"
                       : *symbol == '!'                                   ? "META"
                       : *symbol == '@'                                   ? "GLOB"
                       : !g_ascii_isdigit(symbol[1])                      ? ""
                       : g_hash_table_contains(variables->blocks, symbol) ? "BB"
                                                                          : "TMP";
    g_autofree char *upper = g_ascii_strup(symbol + 1, -1);
    g_strcanon(upper, G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *name = g_strconcat(kind, upper, NULL);
    for (unsigned i = 1; is_taken(variables, symbol, name); i++) {
        g_free(name);
        name = g_strdup_printf("%s%s_%u", kind, upper, i);
    }
    g_hash_table_add(variables->taken, name);
    g_hash_table_insert(variables->by_symbol, g_strdup(symbol), name);
    return name;
}

static void append_token(GString *pattern, struct token token, struct variables *variables) {
    bool is_label = token.kind == TOKEN_LABEL;
    g_autofree char *symbol = is_label || token.kind == TOKEN_SYMBOL ? token_symbol(token) : NULL;
    bool is_block = symbol && g_hash_table_contains(variables->blocks, symbol);
    if (!symbol || (is_label ? !is_block : *symbol != '%' && !symbol_is_numbered(symbol))) {
        append_literal(pattern, token.start, token.end);
        return;
    }
    const char *name = g_hash_table_lookup(variables->by_symbol, symbol);
    bool is_unused = is_label && !g_hash_table_lookup(variables->blocks, symbol);
    const char *definition = name             ? ""
                             : is_unused      ? ":.*:"
                             : is_block       ? ":.*"
                             : *symbol == '%' ? ":%.*"
                             : *symbol == '!' ? ":![0-9]+"
                                              : ":[0-9]+";
    if (!is_label && (is_block || *symbol == '#' || *symbol == '@'))
        g_string_append_c(pattern, *symbol);
    g_string_append_printf(pattern, "[[%s%s]]%s", name ? name : new_variable(variables, symbol),
                           definition, is_label && !is_unused ? ":" : "");
}

static bool begins_longer_name(struct token token, const char *start, const char *end) {
    FOR_EACH_TOKEN(other, start, end)
        if (other.end - other.start > token.end - token.start &&
            memcmp(other.start, token.start, token.end - token.start) == 0)
            return true;
    return false;
}

// Keeps the line ends and indents, and drops the comments.
static char *ir_pattern(const char *start, const char *end, struct variables *variables) {
    GString *pattern = g_string_new(NULL);
    const char *done = start;
    FOR_EACH_TOKEN(token, start, end) {
        if (token.kind != TOKEN_COMMENT) {
            g_string_append_len(pattern, done, token.start - done);
            append_token(pattern, token, variables);
        }
        if (*token.start == '%' && *token.end == '\n' &&
            begins_longer_name(token, variables->function->start, variables->function->end)) {
            g_string_append(pattern, LINE_END);
        }
        done = token.end;
    }
    return g_string_free(pattern, false);
}

static void append_lines(GString *checks, const char *patterns, bool adjoins) {
    g_auto(GStrv) lines = g_strsplit(patterns, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        bool is_blank = !*g_strchomp(*line);
        if (!is_blank)
            g_string_append_printf(checks, "; " PREFIX_PLACE "%s  %s\n",
                                   adjoins ? "-NEXT:" : ":     ", *line);
        adjoins = !is_blank;
    }
}

static void find_blocks(GHashTable *blocks, const char *body, const char *end) {
    int depth = 0; // The fields of metadata look like labels.
    FOR_EACH_TOKEN(token, body, end) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (token.kind == TOKEN_LABEL && depth == 0)
            g_hash_table_insert(blocks, token_symbol(token), NULL);
    }
    FOR_EACH_TOKEN(token, body, end) {
        g_autofree char *symbol = token.kind == TOKEN_SYMBOL ? token_symbol(token) : NULL;
        if (symbol && g_hash_table_contains(blocks, symbol))
            g_hash_table_insert(blocks, g_steal_pointer(&symbol), GINT_TO_POINTER(true));
    }
}

// The lines of a function's body, without comments and the names of values.
static GStrv line_shapes(const char *start, const char *end) {
    g_autofree char *body = g_strndup(start, end - start);
    g_autofree char *shapes = replaced(body, "(?<=[%#!])\\d+|(?<=%)[-\\w.$]+| *;.*", "");
    return g_strsplit(shapes, "\n", -1);
}

// Ends the patterns for those lines that are only the beginning of a wrong one.
static char *excluding_wrong(const char *patterns, const struct entity *right,
                             const struct entity *wrong) {
    g_auto(GStrv) lines = g_strsplit(patterns, "\n", -1);
    g_auto(GStrv) rights = line_shapes(body_start(right), right->end);
    g_auto(GStrv) wrongs = line_shapes(body_start(wrong), wrong->end);
    for (unsigned i = 0; lines[i] && rights[i] && wrongs[i]; i++) {
        if (!*g_strchomp(lines[i]) || !g_str_has_prefix(wrongs[i], rights[i]) ||
            g_str_equal(wrongs[i], rights[i]) || g_str_has_suffix(lines[i], LINE_END))
            continue;
        g_autofree char *open = lines[i];
        lines[i] = g_strconcat(open, LINE_END, NULL);
    }
    return g_strjoinv("\n", lines);
}

static void append_signature(GString *checks, const struct entity *function, const char *body,
                             struct variables *variables) {
    const struct check_style *style = variables->style;
    g_autofree char *head = g_strndup(function->start, function->name.start - function->start);
    g_autofree char *rest = ir_pattern(function->name.end, body, variables);
    bool is_short = style->version < WHOLE_DEFINE_VERSION && !style->has_signature;
    bool has_parenthesis = is_short || style->version >= PARENTHESIS_VERSION;
    g_string_append_printf(checks, "; " PREFIX_PLACE "-LABEL: %s%s",
                           style->version >= WHOLE_DEFINE_VERSION ? head
                           : !is_short || style->is_called        ? "define {{[^@]+}}"
                                                                  : "",
                           function->symbol);
    // The script's short form binds each argument at its first use, and so would pass a swap of
    // two of them. They are bound here in every form.
    if (strstr(rest, "[["))
        g_string_append_printf(checks, "%s\n; " PREFIX_PLACE "-SAME: %s\n",
                               has_parenthesis ? "(" : "", rest + has_parenthesis);
    else
        g_string_append_printf(checks, "%s\n", is_short ? "(" : rest);
}

char *ir_check_lines(const outline *output, const char *symbol, const struct check_style *style) {
    const struct entity *function = outline_find(output, symbol);
    if (!function || function->kind != ENTITY_DEFINITION)
        return NULL;
    g_autoptr(GHashTable) by_symbol = renaming_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct variables variables = {function, style, by_symbol, taken, blocks};
    const char *body = body_start(function);
    if (style->version >= BLOCK_VARIABLE_VERSION)
        find_blocks(blocks, body, function->end);

    GString *checks = g_string_new(NULL);
    append_signature(checks, function, body, &variables);
    g_autofree char *patterns = ir_pattern(body, function->end - strlen("}"), &variables);
    const struct entity *wrong = style->wrong ? outline_find(style->wrong, symbol) : NULL;
    g_autofree char *strict = excluding_wrong(patterns, function, wrong ? wrong : function);
    append_lines(checks, strict + (*strict == '\n'), true);
    return g_string_free(g_string_append(checks, ";\n"), false);
}

static char *assembly_pattern(const char *line) {
    static const char *const rules[][2] = {
        {"[ \\t]+", " "},
        {"^ ", "  "},
        {"^  (?=[#;] ?%bb\\.)", ""},
        {"\\.?LCPI\\d+_\\d+", "{{\\\\.?LCPI[0-9]+_[0-9]+}}"},
        // These are numbered through the file, so they change when a test is added above.
        {"\\b(L(?:BB|JTI|tmp|exception|func_begin)?)\\d+", "\\1{{[0-9]+}}"},
        {"\\b(BB)\\d+(?=_)", "\\1{{[0-9]+}}"},
        {"^(  \\w+) [^#]+#+ (?=[xyz]mm\\d+ (\\{\\S+ )*= )", "\\1 {{.*#+}} "},
    };
    GString *literal = g_string_new(NULL);
    append_literal(literal, line, line + strlen(line));
    char *pattern = g_string_free(literal, false);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autofree char *old = pattern;
        pattern = replaced(old, rules[i][0], rules[i][1]);
    }
    return pattern;
}

char *assembly_check_lines(const char *output, const char *symbol) {
    g_autofree char *pattern =
        g_strdup_printf("^(?:_|\\.?L_?)?%s:.*\\n(?:(?:\\.?L\\S+:|\\s+\\.(?:type|cfi_startproc|seh_"
                        "proc)\\b).*\\n)*((?:.*\\n)*?)(?=\\.?Lfunc_end|\\s+\\.(?:cfi|seh)_endproc|"
                        ".*-- End function)",
                        symbol + 1);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, output, 0, &match))
        return NULL;
    g_autofree char *body = g_match_info_fetch(match, 1);
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *plain = *line;
        *line = assembly_pattern(plain);
    }
    g_autofree char *patterns = g_strjoinv("\n", lines);
    GString *checks = g_string_new(NULL);
    g_string_append_printf(checks, "; " PREFIX_PLACE "-LABEL: %s:\n", symbol + 1);
    append_lines(checks, patterns, false);
    return g_string_free(checks, false);
}
