#include "harness/import/usable_config.h"

#include <string.h>

#include "oracles/check.h"
#include "oracles/native/processor.h"
#include "oracles/options.h"
#include "support/words.h"

// Passes and options that feed a test's FileCheck lines and leave the code as it is.
static const char reporting[] = "print* *-print* *-dump* debug* verify stats time-passes "
                                "pass-remarks* *-remarks *-verbose aa-eval";

// Every x86-64 processor has these, and front ends name them on every function.
static const char baseline_features[] = "+64bit +cmov +cx8 +fxsr +mmx +sse +sse2 +x87";

// Rules out paths and lit's substitutions.
static bool is_plain_word(const char *text) {
    return !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._")];
}

bool is_pass(const char *name) {
    struct config config = config_default();
    return is_plain_word(name) && config_set(&config, "passes", name, NULL) &&
           check_config(&config, NULL);
}

bool is_usable_option(const char *name, const char *value) {
    g_autofree char *flag = g_strconcat("-", name, NULL);
    return !word_is_among(name, reporting) && (!value || is_plain_word(value)) &&
           option_status(flag, NULL) == OPTION_USABLE;
}

static void append_item(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? "," : "", item);
}

// Reads up to the end or an unmatched ')'.
static char *filter_passes(const char **at) {
    GString *kept = g_string_new(NULL);
    while (**at && **at != ')') {
        g_autofree char *pass = g_strstrip(g_strndup(*at, strcspn(*at, ",()")));
        g_autofree char *name = g_strndup(pass, strcspn(pass, "<"));
        g_autofree char *refusal = pipeline_refusal(pass);
        bool usable = *name && !refusal && !word_is_among(name, reporting);
        *at += strcspn(*at, ",()");
        if (**at == '(') {
            ++*at;
            g_autofree char *inner = filter_passes(at);
            g_autofree char *nested = g_strdup_printf("%s(%s)", pass, inner);
            *at += **at == ')';
            if (usable && *inner)
                append_item(kept, nested);
        } else if (usable) {
            append_item(kept, pass);
        }
        *at += **at == ',';
    }
    return g_string_free(kept, false);
}

char *usable_pipeline(const char *pipeline) {
    return filter_passes(&pipeline);
}

void add_usable_features(struct config *config, const char *features) {
    g_auto(GStrv) entries = g_strsplit(features, ",", -1);
    g_autoptr(GString) kept = g_string_new(config->features);
    for (char **entry = entries; *entry; entry++) {
        const char *name = *entry + (**entry == '+' || **entry == '-');
        g_autofree char *feature = g_strconcat(**entry == '-' ? "-" : "+", name, NULL);
        if (*name && is_plain_word(name) && !word_is_among(feature, baseline_features) &&
            !features_break_abi(feature))
            append_item(kept, feature);
    }
    config_set(config, "features", kept->str, NULL);
}

// Option values and 32-bit processors are only refused once something is compiled.
static bool compiles(const struct config *config) {
    static const char program[] = "define i32 @main() {\n  ret i32 0\n}\n";
    g_autofree char *refusal = pipeline_refusal(config->passes);
    if (refusal || !check_config(config, NULL))
        return false;
    g_autoptr(GBytes) source = g_bytes_new_static(program, strlen(program));
    struct check_options probe = check_defaults();
    probe.config = config;
    probe.keep_object = true;
    g_autoptr(check_result) result = check_source("probe", source, &probe);
    return result->object != NULL;
}

void keep_known_parts(struct config *config) {
    if (compiles(config))
        return;
    struct config known = config_default();
    known.codegen = config->codegen;
    const char *const parts[][2] = {{"passes", config->passes},
                                    {"cpu", config->cpu},
                                    {"features", config->features},
                                    {"flags", config->flags}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        struct config tried = known;
        if (*parts[i][1] && config_set(&tried, parts[i][0], parts[i][1], NULL) && compiles(&tried))
            known = tried;
    }
    *config = known;
}
