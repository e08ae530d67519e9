#include "harness/triage/settings.h"

#include "harness/triage/passes.h"

#include <string.h>

struct simplifier {
    struct suspect *suspect;
    bool same_symptom;
};

bool behaves_alike(const struct behaviour *one, const struct behaviour *other) {
    return one->ending == other->ending && one->status == other->status &&
           (!one->output || !other->output || g_string_equal(one->output, other->output));
}

static bool try_setting(const struct simplifier *simplifier, const char *key, const char *value) {
    struct suspect *suspect = simplifier->suspect;
    struct config config = suspect->result->config;
    if (suspect_must_stop(suspect) || !config_set(&config, key, value, NULL))
        return false;
    g_autoptr(check_result) result = suspect_check(suspect, suspect->source, &config);
    if (!suspect_fails_like(suspect, result))
        return false;
    // Where the passes are at fault, the interpreter has confirmed that they still are.
    if (simplifier->same_symptom && result->verdict == VERDICT_WRONG_CODE &&
        suspect->failure.side != SIDE_MIDDLE_END &&
        !behaves_alike(&suspect->result->actual, &result->actual))
        return false;
    if (!suspect_may_become(suspect, suspect->source, result))
        return false;
    suspect_become(suspect, suspect->source, g_steal_pointer(&result));
    return true;
}

static void drop_items(const struct simplifier *simplifier, const char *key, GStrv items,
                       const char *separator) {
    if (!items[0] || try_setting(simplifier, key, "") || !items[1])
        return;
    g_autofree bool *dropped = g_new0(bool, g_strv_length(items));
    for (bool progress = true; progress;) {
        progress = false;
        for (unsigned i = 0; items[i]; i++) {
            if (dropped[i])
                continue;
            g_autoptr(GString) rest = g_string_new(NULL);
            for (unsigned j = 0; items[j]; j++) {
                if (j != i && !dropped[j])
                    g_string_append_printf(rest, "%s%s", rest->len ? separator : "", items[j]);
            }
            dropped[i] = try_setting(simplifier, key, rest->str);
            progress |= dropped[i];
        }
    }
}

// Takes the first of `values` that keeps the failure, unless `current` comes before it.
static void prefer(const struct simplifier *simplifier, const char *key, const char *current,
                   const char *const *values) {
    for (; *values && !g_str_equal(*values, current); values++) {
        if (try_setting(simplifier, key, *values))
            return;
    }
}

static void shorten_pipeline(const struct simplifier *simplifier) {
    for (unsigned next = 0;;) {
        g_autoptr(GPtrArray) shorter =
            shorter_pipelines(simplifier->suspect->result->config.passes);
        while (next < shorter->len && !try_setting(simplifier, "passes", shorter->pdata[next]))
            next++;
        if (next >= shorter->len)
            return;
    }
}

void simplify_config(struct suspect *suspect, bool same_symptom) {
    const struct simplifier simplifier = {suspect, same_symptom};
    const struct config start = suspect->result->config;
    shorten_pipeline(&simplifier);

    g_auto(GStrv) options = split_options(start.flags);
    drop_items(&simplifier, "flags", options, " ");
    g_auto(GStrv) features = g_strsplit(start.features, ",", -1);
    drop_items(&simplifier, "features", features, ",");

    static const char *const cpus[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", NULL};
    prefer(&simplifier, "cpu", start.cpu, cpus);

    // O2 is what llc does when it is told nothing.
    static const char *const levels[] = {"O2", "O0", "O1", "O3", NULL};
    g_autofree char *level = g_strdup_printf("O%u", start.codegen);
    prefer(&simplifier, "codegen", level, levels);
}
