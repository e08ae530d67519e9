#include "harness/baseline/known_config.h"

#include "ir/case/pipeline.h"
#include "oracles/check/check.h"

#include <string.h>

static bool takes(const char *key, const char *value) {
    struct config config = config_default();
    config_set(&config, "passes", "none", NULL);
    return config_set(&config, key, value, NULL) && check_config(&config, NULL);
}

static bool takes_pass(const char *name, const char *parameters) {
    g_autofree char *pass = g_strconcat(name, parameters, NULL);
    return takes("passes", pass);
}

static void note(GString *left_out, const char *name) {
    g_string_append_printf(left_out, "%s%s", left_out->len ? ", " : "", name);
}

// Without the whole pass, every bug in it would look new.
static void keep_known_parameters(struct pipeline_element *pass, GString *left_out) {
    g_autofree char *inside = g_strndup(pass->parameters + 1, strlen(pass->parameters) - 2);
    g_auto(GStrv) parameters = g_strsplit(inside, ";", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **parameter = parameters; *parameter; parameter++) {
        g_autofree char *tried = g_strdup_printf("<%s%s>", kept->str, *parameter);
        g_autofree char *name = g_strdup_printf("%s<%s>", pass->name, *parameter);
        if (takes_pass(pass->name, tried))
            g_string_append_printf(kept, "%s;", *parameter);
        else
            note(left_out, name);
    }
    g_free(pass->parameters);
    pass->parameters =
        kept->len ? g_strdup_printf("<%.*s>", (int)kept->len - 1, kept->str) : g_strdup("");
}

static bool has_no_name(const struct pipeline_element *element) {
    return !*element->name;
}

static void keep_known_passes(struct config *config, GString *left_out) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(config->passes);
    if (!pipeline || takes("passes", config->passes))
        return;
    g_autoptr(GArray) places = pipeline_walk(pipeline);
    for (unsigned i = 0; i < places->len; i++) {
        struct pipeline_element *pass = g_array_index(places, struct pipeline_place, i).element;
        if (pass->nested || takes_pass(pass->name, pass->parameters))
            continue;
        if (*pass->parameters && takes_pass(pass->name, "")) {
            keep_known_parameters(pass, left_out);
        } else if (!g_regex_match_simple("^<O[0-3sz]", pass->parameters, G_REGEX_RAW, 0)) {
            // That is a single pass, and not a whole pipeline at a level that this LLVM lacks.
            g_autofree char *name = pipeline_print_element(pass);
            note(left_out, name);
            *pass->name = '\0';
        }
    }
    pipeline_remove(pipeline, has_no_name);
    g_autofree char *known = pipeline->len ? pipeline_print(pipeline) : g_strdup("none");
    config_set(config, "passes", known, NULL);
}

static void keep_known_options(struct config *config, GString *left_out) {
    if (!*config->flags || takes("flags", config->flags))
        return;
    g_auto(GStrv) options = split_options(config->flags);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **option = options; *option; option++) {
        if (takes("flags", *option))
            g_string_append_printf(kept, "%s%s", kept->len ? " " : "", *option);
        else
            note(left_out, *option);
    }
    config_set(config, "flags", kept->str, NULL);
}

char *leave_out_unknown(struct config *config) {
    GString *left_out = g_string_new(NULL);
    keep_known_passes(config, left_out);
    keep_known_options(config, left_out);
    return g_string_free(left_out, false);
}
