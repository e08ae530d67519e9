#include "harness/import/run_script.h"

#include "ir/case/source.h"
#include "support/words.h"

static void command_clear(void *command) {
    g_strfreev(((struct run_command *)command)->words);
}

// Such as `not --crash`, `timeout 10` and `env NAME=VALUE`.
static bool comes_before_tool(const char *word) {
    return !*word || word_is_among(word, "not env timeout time ( { -* *=*") ||
           g_ascii_isdigit(*word);
}

static void add_command(GArray *script, const char *text, struct run_command command) {
    g_auto(GStrv) words = NULL;
    command.is_garbled = !g_shell_parse_argv(text, NULL, &words, NULL);
    if (command.is_garbled)
        words = g_strsplit_set(text, " \t", -1);
    char **tool = words;
    for (; *tool && comes_before_tool(*tool); tool++)
        command.must_fail |= strcmp(*tool, "not") == 0;
    if (!*tool)
        return;
    command.words = g_strdupv(tool);
    g_array_append_val(script, command);
}

// An unquoted pipeline may hold a semicolon too, but never with a blank after it.
static size_t separator_length(const char *at) {
    if (g_str_has_prefix(at, "&&") || g_str_has_prefix(at, "||") || g_str_has_prefix(at, "|&") ||
        g_str_has_prefix(at, "; "))
        return 2;
    return *at == '|';
}

static void add_commands(GArray *script, const char *line, unsigned number) {
    struct run_command command = {.line = number};
    char quote = '\0';
    for (const char *start = line, *at = line;; at++) {
        if (!*at || (!quote && separator_length(at))) {
            g_autofree char *text = g_strndup(start, at - start);
            add_command(script, text, command);
            if (!*at)
                return;
            command.is_piped = at[0] == '|' && at[1] != '|';
            start = at + separator_length(at);
            at = start - 1;
        } else if (*at == '\\' && at[1] && quote != '\'') {
            at++;
        } else if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? '\0' : *at);
        }
    }
}

// What stands under lit's %if counts whatever the condition.
static void add_line(GArray *script, const char *line, unsigned number) {
    g_autofree char *text = g_utf8_make_valid(line, -1);
    if (strstr(text, "%if")) {
        g_autoptr(GRegex) condition = g_regex_new("%if [^%]*%\\{|%else *%\\{|%\\}", 0, 0, NULL);
        char *plain = g_regex_replace_literal(condition, text, -1, 0, " ", 0, NULL);
        g_free(text);
        text = plain;
    }
    add_commands(script, text, number);
}

GArray *run_script(GBytes *source) {
    GArray *script = g_array_new(false, false, sizeof(struct run_command));
    g_array_set_clear_func(script, command_clear);
    g_autoptr(GString) line = g_string_new(NULL);
    unsigned number = 0;
    for (struct directive next = {0}; source_next_directive(source, &next);) {
        if (strcmp(next.key, "run") != 0)
            continue;
        g_autofree char *text = directive_value(&next);
        number = line->len ? number : next.line;
        g_string_append(line, text);
        if (g_str_has_suffix(text, "\\")) {
            line->str[line->len - 1] = ' ';
            continue;
        }
        add_line(script, line->str, number);
        g_string_truncate(line, 0);
    }
    if (line->len)
        add_line(script, line->str, number);
    return script;
}
