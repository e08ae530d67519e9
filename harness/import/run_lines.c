#include "harness/import/run_lines.h"

#include <string.h>

#include "harness/import/usable_config.h"
#include "ir/source.h"
#include "support/words.h"

enum { RUN_LINE_LIMIT = 64, RUN_LINE_BYTES = 8192 };

// What the commands of one line ask for.
struct request {
    struct config config;
    GString *passes, *flags;
    char *foreign_target;
    bool has_llc;
};

static void add_passes(struct request *request, const char *pipeline) {
    g_autofree char *usable = usable_pipeline(pipeline);
    if (*usable)
        g_string_append_printf(request->passes, "%s%s", request->passes->len ? "," : "", usable);
}

static void add_flag(struct request *request, const char *name, const char *value) {
    g_string_append_printf(request->flags, " -%s%s%s", name, value ? "=" : "", value ? value : "");
}

static bool is_x86(const char *target) {
    return g_regex_match_simple("^(x86|i[3-7]86|amd64)", target, 0, 0);
}

static void read_option(struct request *request, bool is_llc, const char *name, const char *value) {
    if (name[0] == 'O' && (name[1] ? !name[2] : value != NULL)) {
        const char *level = name[1] ? name + 1 : value;
        g_autofree char *pipeline = g_strdup_printf("default<O%s>", level);
        if (is_llc)
            config_set(&request->config, "codegen", level, NULL);
        else
            add_passes(request, pipeline);
    } else if (value && (!strcmp(name, "passes") || !strcmp(name, "p"))) {
        add_passes(request, value);
    } else if (value && (!strcmp(name, "mtriple") || !strcmp(name, "march"))) {
        if (!is_x86(value) && !request->foreign_target)
            request->foreign_target = g_strdup(value);
    } else if (value && !strcmp(name, "mcpu")) {
        if (strcmp(value, "native") != 0)
            config_set(&request->config, "cpu", value, NULL);
    } else if (value && !strcmp(name, "mattr")) {
        add_usable_features(&request->config, value);
    } else if (is_usable_option(name, value)) {
        // The driver may use what GlobalISel cannot select yet.
        if (strcmp(name, "global-isel-abort") != 0)
            add_flag(request, name, value);
    } else if (!is_llc && !value && !word_is_among(name, "S o f disable-*") && is_pass(name)) {
        add_passes(request, name); // The syntax of the old pass manager.
    }
}

static bool takes_next_word(const char *name, const char *next) {
    return next &&
           (word_is_among(name, "passes p mtriple march mcpu mattr regalloc frame-pointer") ||
            g_regex_match_simple("^-?[0-9]+$", next, 0, 0));
}

static void read_command(struct request *request, char **words) {
    g_autofree char *tool = g_path_get_basename(words[0]);
    bool is_llc = g_regex_match_simple("^%?llc(-[0-9]+)?$", tool, 0, 0);
    if (!is_llc && !g_regex_match_simple("^%?opt(-[0-9]+)?$", tool, 0, 0))
        return;
    request->has_llc |= is_llc;
    for (char **word = words + 1; *word; word++) {
        if (**word != '-')
            continue;
        g_auto(GStrv) parts = g_strsplit(*word + strspn(*word, "-"), "=", 2);
        if (!parts[0])
            continue;
        const char *value = !parts[1] && takes_next_word(parts[0], word[1]) ? *++word : parts[1];
        read_option(request, is_llc, parts[0], value);
    }
}

static bool read_line(const char *line, struct config *config, char **foreign_target) {
    g_autoptr(GString) passes = g_string_new(NULL);
    g_autoptr(GString) flags = g_string_new(NULL);
    struct request request = {config_default(), passes, flags, NULL, false};
    g_auto(GStrv) commands = g_strsplit_set(line, "|&", -1);
    for (char **command = commands; *command; command++) {
        g_auto(GStrv) words = NULL;
        if (g_shell_parse_argv(*command, NULL, &words, NULL))
            read_command(&request, words);
    }
    *config = request.config;
    if (request.foreign_target) {
        *config = config_default();
        config->codegen = request.config.codegen;
        g_free(*foreign_target);
        *foreign_target = request.foreign_target;
    }
    return (request.has_llc || passes->len) && config_set(config, "passes", passes->str, NULL) &&
           config_set(config, "flags", flags->str, NULL);
}

// The text after each "RUN:", with continued lines joined.
static GPtrArray *run_lines(GBytes *source) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) pattern =
        g_regex_new("^[ \t]*;[; \t]*RUN:(.*)$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    g_regex_match_full(pattern, g_bytes_get_data(source, NULL), g_bytes_get_size(source), 0, 0,
                       &match, NULL);
    for (; g_match_info_matches(match) && lines->len < RUN_LINE_LIMIT;
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_strstrip(g_match_info_fetch(match, 1));
        g_string_append(line, text);
        if (g_str_has_suffix(text, "\\")) {
            line->str[line->len - 1] = ' ';
            continue;
        }
        if (line->len <= RUN_LINE_BYTES)
            g_ptr_array_add(lines, g_utf8_make_valid(line->str, -1));
        g_string_truncate(line, 0);
    }
    return lines;
}

GArray *run_line_configs(GBytes *source, char **foreign_target) {
    GArray *configs = g_array_new(false, false, sizeof(struct config));
    if (source_is_bitcode(source))
        return configs;
    g_autoptr(GPtrArray) lines = run_lines(source);
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < lines->len && configs->len < RUN_CONFIG_LIMIT; i++) {
        struct config config;
        if (!read_line(lines->pdata[i], &config, foreign_target) ||
            !g_hash_table_add(asked, config_format(&config)))
            continue;
        keep_known_parts(&config);
        if (g_hash_table_add(taken, config_format(&config)))
            g_array_append_val(configs, config);
    }
    return configs;
}
