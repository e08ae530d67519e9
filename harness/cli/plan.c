#include "harness/cli/plan.h"

#include "harness/cli/cli.h"
#include "harness/import/retarget.h"
#include "harness/import/run_lines.h"
#include "harness/import/usable_config.h"
#include "ir/case/case.h"
#include "ir/case/plugin_use.h"
#include "support/words.h"

unsigned settings_apply(const struct settings *settings, struct config *config) {
    g_autofree char *flags = settings->flags ? g_strjoinv(" ", settings->flags) : NULL;
    const char *const keys[KEY_COUNT][2] = {
        [KEY_PASSES] = {"passes", settings->passes},
        [KEY_CODEGEN] = {"codegen", settings->codegen},
        [KEY_CPU] = {"cpu", settings->cpu},
        [KEY_FEATURES] = {"features", settings->features},
        [KEY_FLAGS] = {"flags", flags},
    };
    unsigned given = 0;
    for (enum config_key key = 0; key < KEY_COUNT; key++) {
        g_autoptr(GError) error = NULL;
        if (keys[key][1] && !config_set(config, keys[key][0], keys[key][1], &error))
            cli_usage_error("%s", error->message);
        given |= keys[key][1] ? 1U << key : 0;
    }
    return given;
}

static void planned_clear(void *planned) {
    g_free(((struct planned_config *)planned)->obstacle);
}

// An option that replaces a key also does away with what stood in the way there.
static char *obstacle_of(const struct run_request *request, unsigned replaced) {
    if (request->obstacles[WHOLE_REQUEST])
        return g_strdup(request->obstacles[WHOLE_REQUEST]);
    if (request->has_llc && request->is_foreign)
        return g_strdup_printf("it generates code for %s, and diverge runs only x86-64",
                               request->target);
    for (enum config_key key = 0; key < KEY_COUNT; key++) {
        if (request->obstacles[key] && !(replaced & 1U << key))
            return g_strdup(request->obstacles[key]);
    }
    return NULL;
}

static void note_retargeting(plan *made, const struct run_request *request) {
    const char *target = request->target;
    const bool is_own = !target || is_native_triple(target) ||
                        word_is_among(target, "x86-64 x86_64 x86_64-- x86_64-unknown "
                                              "x86_64-unknown-unknown");
    if (is_own && !request->layout)
        return;
    char *note =
        g_strdup_printf("RUN lines for %s%s were retargeted to " TARGET_TRIPLE,
                        is_own ? "the data layout " : "", is_own ? request->layout : target);
    if (g_ptr_array_find_with_equal_func(made->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(made->notes, note);
}

plan *plan_for(GBytes *source, const struct case_header *header, const struct settings *settings) {
    plan *made = g_new(plan, 1);
    *made = (plan){g_array_new(false, false, sizeof(struct planned_config)),
                   g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(made->configs, planned_clear);
    g_autoptr(GPtrArray) requests = run_requests(source);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    struct planned_config next = {.config = header->config};
    const unsigned replaced = settings_apply(settings, &next.config);
    if (header->has_config || (replaced && !requests->len)) {
        g_hash_table_add(seen, config_format(&next.config));
        next.obstacle = replaced & 1U << KEY_PASSES ? NULL : missing_plugin_of(source);
        g_array_append_val(made->configs, next);
    }
    for (unsigned i = 0; i < requests->len; i++) {
        const struct run_request *request = requests->pdata[i];
        next =
            (struct planned_config){request->config, request->line, obstacle_of(request, replaced),
                                    request->has_llc && !request->target,
                                    !request->has_llc && !(replaced & 1U << KEY_CODEGEN)};
        settings_apply(settings, &next.config);
        if (!next.obstacle) {
            note_retargeting(made, request);
            g_autofree char *text = config_format(&next.config);
            if (g_hash_table_contains(seen, text) ||
                !g_hash_table_add(seen, g_strconcat(text, next.needs_no_code ? "\n" : "", NULL)))
                continue;
            next.obstacle = config_obstacle(&next.config);
        }
        g_array_append_val(made->configs, next);
    }
    return made;
}

void plan_free(plan *made) {
    if (!made)
        return;
    g_array_unref(made->configs);
    g_ptr_array_unref(made->notes);
    g_free(made);
}
