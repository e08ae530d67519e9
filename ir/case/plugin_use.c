#include "ir/case/plugin_use.h"

#include "ir/case/directives.h"
#include "ir/case/pipeline.h"
#include "ir/libllvm/plugins.h"

bool pipeline_parses_without_plugins(const char *passes) {
    plugins_suspend(true);
    const bool parses = pipeline_parses(passes);
    plugins_suspend(false);
    return parses;
}

bool pipeline_may_be_extended(const char *passes) {
    return plugins_loaded()->len && strstr(passes, "<O");
}

bool flags_use_plugins(const char *flags) {
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    for (char **word = words; *word; word++) {
        const char *name = g_strdelimit(*word + strspn(*word, "-"), "=", '\0');
        if (*name && plugins_hold_string(name))
            return true;
    }
    return false;
}

bool config_uses_plugins(const struct config *config) {
    return plugins_loaded()->len &&
           (pipeline_may_be_extended(config->passes) || flags_use_plugins(config->flags) ||
            (!g_str_equal(config->passes, "none") &&
             !pipeline_parses_without_plugins(config->passes)));
}

char *plugin_lines(const struct config *config) {
    GString *lines = g_string_new(NULL);
    const unsigned count = config_uses_plugins(config) ? plugins_loaded()->len : 0;
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = one_line(plugin_name(plugins_loaded()->pdata[i]));
        g_string_append_printf(lines, "; " PLUGIN_KEY ": %s\n", name);
    }
    return g_string_free(lines, false);
}

char *missing_plugin(const char *name) {
    return plugin_named(name)
               ? NULL
               : g_strdup_printf("it needs a plugin, which only the command line can load: "
                                 "give --" PLUGIN_OPTION " PATH/%s",
                                 name);
}

char *missing_plugin_of(GBytes *source) {
    char *missing = NULL;
    for (struct directive next = {0}; !missing && source_next_directive(source, &next);) {
        g_autofree char *name = g_str_equal(next.key, PLUGIN_KEY) ? directive_value(&next) : NULL;
        // Anything else is an ordinary comment.
        if (name && strstr(name, ".so"))
            missing = missing_plugin(name);
    }
    return missing;
}
