// A program is kept only if all of these hold:
//   1. What clang's front end makes of it fails in diverge, with the finding's bug.
//   2. The interpreter finds it defined, even where it branches on every value.
//   3. The real clang shows the failure.
#include "harness/triage/c_case.h"

#include "harness/triage/settings.h"
#include "harness/triage/stock/clang.h"
#include "ir/c_source/c_source.h"
#include "ir/case/case.h"
#include "ir/case/features.h"
#include "support/child.h"

enum { WRITING_SECONDS = 20 };

// A release build of clang does not verify IR unless it is asked to.
#define VERIFYING " -fverify-intermediate-code"

struct c_search {
    const struct bug_search *bug;
    GBytes *source;
    clang_session *clang;
    GHashTable
        *modules; // What the front end made, by arguments and program; NULL where it refused.
    bool met_undefined;
};

struct writing {
    GBytes *source;
    struct c_style style;
};

static void write_program(void *argument, GString *reply) {
    const struct writing *writing = argument;
    g_autoptr(ir_case) parsed = case_parse("case", writing->source, NULL);
    struct c_source program =
        parsed ? c_source_of(parsed->module, writing->style) : (struct c_source){0};
    if (program.text)
        g_string_printf(reply, "%d%s", program.needs_c23, program.text);
    c_source_clear(&program);
}

static struct c_source program_of(GBytes *source, struct c_style style) {
    struct writing writing = {source, style};
    struct child_result child = child_run(write_program, &writing, WRITING_SECONDS);
    struct c_source program = {0};
    if (child.finished && child.reply->len)
        program = (struct c_source){.text = g_strdup(child.reply->str + 1),
                                    .needs_c23 = *child.reply->str == '1'};
    child_result_clear(&child);
    return program;
}

// Borrowed. The front end does the same at -O1, -O2 and -O3, and with any hidden option.
static GBytes *front_end(struct c_search *search, const struct c_source *program,
                         const struct config *config) {
    struct config plain = *config;
    drop_hidden_options(&plain);
    if (plain.codegen == 1 || plain.codegen == 3)
        config_set(&plain, "passes", "default<O2>", NULL);
    g_autofree char *arguments = clang_arguments(&plain, program->needs_c23);
    g_autofree char *key = g_strconcat(arguments, "\n", program->text, NULL);
    void *module;
    if (g_hash_table_lookup_extended(search->modules, key, NULL, &module))
        return module;
    module = clang_front_end(search->clang, program->text, arguments);
    g_hash_table_insert(search->modules, g_steal_pointer(&key), module);
    return module;
}

static bool is_defined(struct c_search *search, struct c_style style, const struct config *config,
                       const check_result *failing) {
    style.tests_values = true;
    struct c_source tested = program_of(search->source, style);
    GBytes *module = tested.text ? front_end(search, &tested, config) : NULL;
    c_source_clear(&tested);
    if (!module)
        return false;

    struct config plain = *config;
    config_set(&plain, "passes", "none", NULL);
    struct check_options options = check_defaults();
    options.config = &plain;
    options.refines = false;
    options.last_stage = STAGE_OPTIMIZE;
    g_autoptr(check_result) result = check_source("case", module, &options);
    search->met_undefined |= result->verdict == VERDICT_UNDEFINED;
    return result->verdict == VERDICT_AGREE &&
           (failing->verdict != VERDICT_WRONG_CODE ||
            behaves_alike(&result->expected, &failing->expected));
}

static c_case *try_program(struct c_search *search, const struct c_source *program,
                           struct c_style style, const struct config *config) {
    if (suspect_must_stop(&search->bug->limits))
        return NULL;
    g_autoptr(check_result) result =
        try_for_same_bug(search->bug, front_end(search, program, config), config, SAME_AND_RUN);
    if (!result || !is_defined(search, style, config, result))
        return NULL;
    g_autofree char *arguments = clang_arguments(config, program->needs_c23);
    char *symptom = clang_symptom(search->clang, program->text, arguments, result);
    if (!symptom && result->verdict == VERDICT_INVALID_OUTPUT) {
        g_autofree char *plain = arguments;
        arguments = g_strconcat(plain, VERIFYING, NULL);
        symptom = clang_symptom(search->clang, program->text, arguments, result);
    }
    if (!symptom)
        return NULL;
    c_case *in_c = g_new(c_case, 1);
    *in_c = (c_case){g_strdup(program->text), g_steal_pointer(&arguments),
                     result->verdict == VERDICT_WRONG_CODE, symptom};
    return in_c;
}

static c_case *try_styles(struct c_search *search, const struct config *config, bool keeps_nsw) {
    g_autoptr(GArray) configs = default_pipelines(search->bug->found, config);
    g_autofree char *last = NULL;
    c_case *in_c = NULL;
    for (enum c_hiding hiding = 0; hiding < HIDING_COUNT && !in_c; hiding++) {
        const struct c_style style = {.hiding = hiding, .keeps_nsw = keeps_nsw};
        struct c_source program = program_of(search->source, style);
        const bool is_refused =
            !program.text || !front_end(search, &program, (void *)configs->data);
        for (unsigned i = 0; !is_refused && i < configs->len && !in_c; i++) {
            const struct config *level = &g_array_index(configs, struct config, i);
            if (g_strcmp0(last, program.text) != 0 && (i == 0 || !strstr(level->passes, "Os")))
                in_c = try_program(search, &program, style, level);
        }
        g_free(last);
        last = g_steal_pointer(&program.text);
        if (is_refused)
            break;
    }
    return in_c;
}

// An nsw whose poison is never used is harmless in IR, and undefined in C.
static c_case *try_config(struct c_search *search, const struct config *config) {
    search->met_undefined = false;
    c_case *in_c = try_styles(search, config, true);
    return in_c || !search->met_undefined ? in_c : try_styles(search, config, false);
}

static enum reach reach_of_options(const struct config *config) {
    g_autoptr(ir_case) empty = case_new();
    struct config options = *config;
    config_set(&options, "passes", "default<O2>", NULL);
    g_auto(GStrv) features = case_features(empty->module, &options, FEATURES_OF_CONFIG);
    return reach_of(VERDICT_WRONG_CODE, (const char *const *)features, g_strv_length(features),
                    NULL);
}

static void unref_module(void *module) {
    if (module)
        g_bytes_unref(module);
}

c_case *find_c_case(const struct bug_search *bug, GBytes *source, const struct config *config,
                    enum reach *rank) {
    g_autoptr(clang_session) clang = clang_open();
    if (!clang)
        return NULL;
    g_autoptr(GHashTable) modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref_module);
    struct c_search search = {.bug = bug, .source = source, .clang = clang, .modules = modules};
    struct config public = *config;
    const bool has_hidden = drop_hidden_options(&public);
    c_case *in_c = try_config(&search, &public);
    *rank = in_c ? REACH_FRONT_END : reach_of_options(config);
    return in_c || !has_hidden ? in_c : try_config(&search, config);
}
