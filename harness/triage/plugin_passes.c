#include "harness/triage/plugin_passes.h"

#include "harness/triage/passes.h"
#include "ir/case/pipeline.h"
#include "ir/case/plugin_use.h"
#include "ir/libllvm/plugins.h"
#include "support/names.h"

static void plugin_pass_clear(void *data) {
    struct plugin_pass *pass = data;
    g_free(pass->name);
    g_free(pass->before);
}

static bool is_empty_adaptor(const struct pipeline_element *element) {
    return element->nested && !element->nested->len;
}

// The pipeline without its elements from that position in pipeline_walk on.
static char *pipeline_before(const char *pipeline, unsigned position) {
    g_autoptr(GPtrArray) tree = pipeline_parse(pipeline);
    g_autoptr(GArray) places = pipeline_walk(tree);
    for (unsigned i = places->len; i-- > position;) {
        const struct pipeline_place *place = &g_array_index(places, struct pipeline_place, i);
        g_ptr_array_remove_index(place->siblings, place->index);
    }
    pipeline_remove(tree, is_empty_adaptor);
    return pipeline_print(tree);
}

GArray *named_plugin_passes(const char *pipeline) {
    GArray *passes = g_array_new(false, false, sizeof(struct plugin_pass));
    g_array_set_clear_func(passes, plugin_pass_clear);
    g_autoptr(GPtrArray) tree = plugins_loaded()->len ? pipeline_parse(pipeline) : NULL;
    g_autoptr(GArray) places = tree ? pipeline_walk(tree) : NULL;
    for (unsigned i = 0; places && i < places->len; i++) {
        const struct pipeline_element *element =
            g_array_index(places, struct pipeline_place, i).element;
        g_autofree char *text = pipeline_print_element(element);
        if (element->nested || pipeline_parses_without_plugins(text))
            continue;
        const struct plugin_pass pass = {g_strdup(element->name), pipeline_before(pipeline, i)};
        g_array_append_val(passes, pass);
    }
    return passes;
}

// The passes that still run when bisection skips all that it can.
static GPtrArray *required_passes(const struct suspect *suspect) {
    struct suspect logging = *suspect;
    logging.check.logs_passes = true;
    g_autoptr(check_result) result = suspect_bisect(&logging, 0, STAGE_OPTIMIZE);
    g_auto(GStrv) parts = g_regex_split_simple("^ *Running pass: (.+?) on ", result->diagnostics,
                                               G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    GPtrArray *names = names_new();
    for (unsigned i = 0; parts[i] && parts[i + 1]; i += 2) {
        g_autofree char *name = pass_name(parts[i + 1]);
        names_add(names, name);
    }
    return names;
}

char *required_extension_pass(const struct suspect *suspect) {
    if (!pipeline_may_be_extended(suspect->result->config.passes) || suspect_must_stop(suspect))
        return NULL;
    g_autoptr(GPtrArray) with = required_passes(suspect);
    plugins_suspend(true);
    g_autoptr(GPtrArray) without = required_passes(suspect);
    g_autoptr(check_result) alone = suspect_bisect(suspect, -1, STAGE_OPTIMIZE);
    plugins_suspend(false);
    if (verdict_is_finding(alone->verdict) || alone->verdict == VERDICT_INVALID_INPUT)
        return NULL;
    g_autoptr(GPtrArray) added = names_new();
    for (unsigned i = 0; i < with->len; i++) {
        if (!names_contain(without, with->pdata[i]))
            names_add(added, with->pdata[i]);
    }
    return added->len ? names_join(added, " or ") : NULL;
}
