#include "ir/config.h"

#include "support/error.h"

#define BLANKS " \t\r\n"

struct config config_default(void) {
    return (struct config){.passes = "default<O2>", .codegen = 2, .cpu = "x86-64"};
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
    level += level[0] == 'O';
    if (level[0] < '0' || level[0] > '3' || level[1])
        return fail_with(error, "codegen must be O0, O1, O2 or O3, not '%s'", value);
    config->codegen = level[0] - '0';
    return true;
}

bool config_set(struct config *config, const char *key, const char *value, GError **error) {
    if (strcmp(key, "codegen") == 0)
        return set_codegen(config, value, error);
    if (strcmp(key, "passes") == 0)
        return set_word(config->passes, sizeof config->passes, key, *value ? value : "none", error);
    if (strcmp(key, "cpu") == 0)
        return set_word(config->cpu, sizeof config->cpu, key, *value ? value : "x86-64", error);
    if (strcmp(key, "features") == 0)
        return set_word(config->features, sizeof config->features, key, value, error);
    if (strcmp(key, "flags") == 0) {
        g_autofree char *flags = g_strstrip(g_strdelimit(g_strdup(value), BLANKS, ' '));
        return set_text(config->flags, sizeof config->flags, key, flags, error);
    }
    return fail_with(
        error, "unknown configuration key '%s' (known: passes, codegen, cpu, features, flags)",
        key);
}

bool config_parse(struct config *config, const char *line, GError **error) {
    for (line += strspn(line, BLANKS); *line; line += strspn(line, BLANKS)) {
        g_autofree char *key = g_strndup(line, strcspn(line, "=" BLANKS));
        line += strlen(key);
        if (*line != '=')
            return fail_with(error, "expected KEY=VALUE in the configuration, not '%s'", key);
        line++;
        const size_t length = strcmp(key, "flags") == 0 ? strlen(line) : strcspn(line, BLANKS);
        g_autofree char *value = g_strndup(line, length);
        if (!config_set(config, key, value, error))
            return false;
        line += length;
    }
    return true;
}

char *config_format(const struct config *config) {
    return g_strdup_printf("passes=%s codegen=O%u cpu=%s%s%s%s%s", config->passes, config->codegen,
                           config->cpu, *config->features ? " features=" : "", config->features,
                           *config->flags ? " flags=" : "", config->flags);
}
