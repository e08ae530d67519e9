#include "ir/case/config.h"

#include "ir/case/pipeline.h"
#include "support/error.h"
#include "support/words.h"

#define BLANKS " \t\r\n"

struct config config_default(void) {
    return (struct config){.passes = "default<O2>", .codegen = 2, .cpu = "x86-64"};
}

bool config_key_from_name(const char *name, enum config_key *key) {
    static const char *const names[KEY_COUNT] = {"passes", "codegen", "cpu", "features", "flags"};
    for (enum config_key candidate = 0; candidate < KEY_COUNT; candidate++) {
        if (g_ascii_strcasecmp(name, names[candidate]) == 0) {
            *key = candidate;
            return true;
        }
    }
    return false;
}

void config_copy_key(struct config *to, const struct config *from, enum config_key key) {
    if (key == KEY_PASSES)
        g_strlcpy(to->passes, from->passes, sizeof to->passes);
    else if (key == KEY_CODEGEN)
        to->codegen = from->codegen;
    else if (key == KEY_CPU)
        g_strlcpy(to->cpu, from->cpu, sizeof to->cpu);
    else if (key == KEY_FEATURES)
        g_strlcpy(to->features, from->features, sizeof to->features);
    else
        g_strlcpy(to->flags, from->flags, sizeof to->flags);
}

static bool set_text(char *field, size_t size, const char *key, const char *value, GError **error) {
    if (strlen(value) >= size)
        return fail_with(error, "%s is longer than the limit of %zu bytes", key, size - 1);
    g_strlcpy(field, value, size);
    return true;
}

// A pipeline may be typed with spaces after its commas, but the config line has room for none.
static bool set_word(char *field, size_t size, const char *key, const char *value, GError **error) {
    g_auto(GStrv) parts = g_strsplit_set(value, BLANKS, -1);
    for (char **part = parts, *last = NULL; *part; part++) {
        if (**part && last && g_ascii_isalnum(last[strlen(last) - 1]) && g_ascii_isalnum(**part))
            return fail_with(error, "%s '%s' has a space where a comma belongs", key, value);
        last = **part ? *part : last;
    }
    g_autofree char *word = g_strjoinv("", parts);
    return set_text(field, size, key, word, error);
}

static bool set_codegen(struct config *config, const char *value, GError **error) {
    const char *level = value + (value[0] == '-');
    level += g_ascii_toupper(level[0]) == 'O';
    if (level[0] < '0' || level[0] > '3' || level[1])
        return fail_with(error, "codegen must be O0, O1, O2 or O3, not '%s'", value);
    config->codegen = level[0] - '0';
    return true;
}

// Spells O2, -o2 and Default<o2> as LLVM does.
static void spell_level(struct pipeline_element *pass) {
    g_autofree char *name = g_ascii_strdown(pass->name + (pass->name[0] == '-'), -1);
    g_autofree char *parameters = g_ascii_strdown(pass->parameters, -1);
    const bool is_bare = !*parameters && word_is_among(name, "o0 o1 o2 o3 os oz");
    if (!is_bare && !(word_is_among(name, "default lto* thinlto*") &&
                      word_is_among(parameters, "<o0> <o1> <o2> <o3> <os> <oz>")))
        return;
    g_free(pass->name);
    g_free(pass->parameters);
    pass->name = g_strdup(is_bare ? "default" : name);
    pass->parameters = g_strdup_printf("<O%c>", is_bare ? name[1] : parameters[2]);
}

static bool set_passes(struct config *config, const char *value, GError **error) {
    if (!set_word(config->passes, sizeof config->passes, "passes", value, error))
        return false;
    // One that does not parse is left for LLVM to refuse.
    const bool is_none = g_ascii_strcasecmp(config->passes, "none") == 0;
    g_autoptr(GPtrArray) pipeline = pipeline_parse(is_none ? "" : config->passes);
    if (!pipeline)
        return true;
    for (unsigned i = 0; i < pipeline->len; i++)
        spell_level(pipeline->pdata[i]);
    g_autofree char *text = pipeline_print(pipeline);
    return set_text(config->passes, sizeof config->passes, "passes", *text ? text : "none", error);
}

// A value may be copied from a command line with its quotes.
static char *unquoted(const char *value) {
    char *text = g_strstrip(g_strdelimit(g_strdup(value), BLANKS, ' '));
    const size_t length = strlen(text);
    if (length >= 2 && strchr("'\"", *text) && strchr(text + 1, *text) == text + length - 1) {
        text[0] = text[length - 1] = ' ';
        g_strstrip(text);
    }
    return text;
}

static bool find_key(const char *name, enum config_key *key, GError **error) {
    return config_key_from_name(name, key) ||
           fail_with(
               error,
               "unknown configuration key '%s' (known: passes, codegen, cpu, features, flags)",
               name);
}

bool config_set(struct config *config, const char *name, const char *typed, GError **error) {
    enum config_key key = KEY_COUNT;
    if (!find_key(name, &key, error))
        return false;
    g_autofree char *value = unquoted(typed);
    if (key == KEY_PASSES)
        return set_passes(config, value, error);
    if (key == KEY_CODEGEN)
        return set_codegen(config, value, error);
    if (key == KEY_CPU)
        return set_word(config->cpu, sizeof config->cpu, name, *value ? value : "x86-64", error);
    if (key == KEY_FEATURES)
        return set_word(config->features, sizeof config->features, name, value, error);
    return set_text(config->flags, sizeof config->flags, name, value, error);
}

static bool set_once(struct config *config, const char *name, const char *value, bool is_repeated,
                     GError **error) {
    g_autofree char *before = is_repeated ? config_format(config) : NULL;
    if (!config_set(config, name, value, error))
        return false;
    g_autofree char *after = is_repeated ? config_format(config) : NULL;
    return g_strcmp0(before, after) == 0 ||
           fail_with(error, "the configuration sets %s a second time, to '%s'; keep one of them",
                     name, value);
}

bool config_parse_more(struct config *config, const char *line, unsigned *given, GError **error) {
    for (line += strspn(line, BLANKS); *line; line += strspn(line, BLANKS)) {
        g_autofree char *name = g_strndup(line, strcspn(line, "=" BLANKS));
        line += strlen(name);
        if (*line != '=')
            return fail_with(error, "expected KEY=VALUE in the configuration, not '%s'", name);
        line++;
        enum config_key key = KEY_COUNT;
        if (!find_key(name, &key, error))
            return false;
        const size_t length = key == KEY_FLAGS ? strlen(line) : strcspn(line, BLANKS);
        g_autofree char *value = g_strndup(line, length);
        if (!set_once(config, name, value, given && *given & 1U << key, error))
            return false;
        if (given)
            *given |= 1U << key;
        line += length;
    }
    return true;
}

bool config_parse(struct config *config, const char *line, GError **error) {
    return config_parse_more(config, line, NULL, error);
}

char *config_format(const struct config *config) {
    return g_strdup_printf("passes=%s codegen=O%u cpu=%s%s%s%s%s", config->passes, config->codegen,
                           config->cpu, *config->features ? " features=" : "", config->features,
                           *config->flags ? " flags=" : "", config->flags);
}

char *config_line(const struct config *config) {
    g_autofree char *settings = config_format(config);
    return g_strdup_printf("; config: %s\n", settings);
}

GStrv split_options(const char *flags) {
    g_autofree char *stripped = g_strstrip(g_strdup(flags));
    return *stripped ? g_regex_split_simple("\\s+(?=-)", stripped, G_REGEX_RAW, 0)
                     : g_new0(char *, 1);
}
