#include "harness/import/usable_config.h"

#include <string.h>

#include "oracles/check/check.h"
#include "oracles/x86/processor.h"
#include "support/words.h"

// Every x86-64 processor has these, and front ends name them on every function.
static const char baseline_features[] = "+64bit +cmov +cx8 +fxsr +mmx +sse +sse2 +x87";

bool is_plain_value(const char *text) {
    return !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._,:+")];
}

bool add_usable_features(struct config *config, const char *features) {
    g_autofree char *lower = g_ascii_strdown(features, -1); // As opt and llc do.
    g_auto(GStrv) entries = g_strsplit(lower, ",", -1);
    g_autoptr(GString) kept = g_string_new(config->features);
    bool all = true;
    for (char **entry = entries; *entry; entry++) {
        const char *name = *entry + (**entry == '+' || **entry == '-');
        g_autofree char *feature = g_strconcat(**entry == '-' ? "-" : "+", name, NULL);
        if (!is_plain_value(name) || features_break_abi(feature))
            all = false;
        else if (*name && !word_is_among(feature, baseline_features))
            g_string_append_printf(kept, "%s%s", kept->len ? "," : "", feature);
    }
    return config_set(config, "features", kept->str, NULL) && all;
}

// Option values and 32-bit processors are only refused once something is compiled.
char *config_obstacle(const struct config *config) {
    static const char program[] = "define i32 @main() {\n  ret i32 0\n}\n";
    g_autoptr(GBytes) source = g_bytes_new_static(program, strlen(program));
    struct check_options probe = check_defaults();
    probe.config = config;
    probe.keep_object = true;
    g_autoptr(check_result) result = check_source("probe", source, &probe);
    return result->object ? NULL : g_strdup(result->reason ? result->reason : "LLVM emits no code");
}

static bool compiles(const struct config *config) {
    g_autofree char *obstacle = config_obstacle(config);
    return !obstacle;
}

void keep_known_parts(struct config *config, const struct config *fallback) {
    if (compiles(config))
        return;
    struct config known = *fallback;
    for (enum config_key key = 0; key < KEY_COUNT; key++) {
        struct config tried = known;
        config_copy_key(&tried, config, key);
        g_autofree char *before = config_format(&known), *after = config_format(&tried);
        if (strcmp(before, after) != 0 && compiles(&tried))
            known = tried;
    }
    *config = known;
}
