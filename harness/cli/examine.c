#include "harness/cli/examine.h"

#include "harness/cli/cli.h"
#include "harness/import/import.h"
#include "oracles/native/processor.h"

// The module as written comes first: its verdict stands unless a later row has a finding.
static const char *const default_matrix[] = {
    "passes=none codegen=O0",
    "passes=none codegen=O2",
    "passes=default<O1> codegen=O1",
    "passes=default<O2> codegen=O2",
    "passes=default<O3> codegen=O3 cpu=x86-64-v3",
};

// Returns whether the command line sets anything.
static bool apply_settings(const struct settings *settings, struct config *config) {
    g_autofree char *flags = settings->flags ? g_strjoinv(" ", settings->flags) : NULL;
    const char *const keys[][2] = {
        {"passes", settings->passes},
        {"codegen", settings->codegen},
        {"cpu", settings->cpu},
        {"features", settings->features},
        {"flags", flags},
    };
    bool any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(GError) error = NULL;
        if (keys[i][1] && !config_set(config, keys[i][0], keys[i][1], &error))
            cli_usage_error("%s", error->message);
        any |= keys[i][1] != NULL;
    }
    return any;
}

void settings_validate(const struct settings *settings) {
    struct config config = config_default();
    g_autoptr(GError) error = NULL;
    if (apply_settings(settings, &config) && !check_config(&config, &error))
        cli_usage_error("%s", error->message);
}

void settings_clear(struct settings *settings) {
    g_free(settings->passes);
    g_free(settings->codegen);
    g_free(settings->cpu);
    g_free(settings->features);
    g_strfreev(settings->flags);
}

static bool ends_the_search(const check_result *result) {
    return verdict_is_finding(result->verdict) || result->verdict == VERDICT_INVALID_INPUT;
}

static check_result *check_matrix(const char *name, GBytes *source) {
    struct check_options options = check_defaults();
    g_autoptr(check_result) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(default_matrix); i++) {
        struct config config = config_default();
        config_parse(&config, default_matrix[i], NULL);
        g_autofree char *missing = missing_host_feature(config.cpu, "");
        if (missing)
            config_set(&config, "cpu", "", NULL);
        options.config = &config;
        g_autoptr(check_result) result = check_source(name, source, &options);
        if (ends_the_search(result) || result->stage < STAGE_OPTIMIZE)
            return g_steal_pointer(&result);
        if (!first)
            first = g_steal_pointer(&result);
        // The other rows can then only crash the compiler, and need not wait for the interpreter.
        if (first->verdict != VERDICT_AGREE && first->verdict != VERDICT_UNSUPPORTED)
            options.limits.steps = 1;
    }
    return g_steal_pointer(&first);
}

static check_result *check_case(const struct settings *settings, const char *name, GBytes *source) {
    struct case_header header;
    const bool readable = source_header(name, source, &header, NULL);
    if (!apply_settings(settings, &header.config) && readable && !header.has_config)
        return check_matrix(name, source);
    struct check_options options = check_defaults();
    options.config = &header.config;
    check_result *result = check_source(name, source, &options);

    // A mistake in the configuration is one even where the case does not get that far.
    g_autoptr(GError) error = NULL;
    if (result->stage < STAGE_CODEGEN && !ends_the_search(result) &&
        !check_config(&header.config, &error)) {
        g_free(result->reason);
        result->verdict = VERDICT_INVALID_INPUT;
        result->reason = g_strdup(error->message);
    }
    return result;
}

static examination *examination_of(check_result *result, GBytes *source, const char *function) {
    examination *examined = g_new(examination, 1);
    *examined = (examination){result, source ? g_bytes_ref(source) : NULL, g_strdup(function),
                              g_ptr_array_new_with_free_func(g_free)};
    return examined;
}

examination *examination_ended(enum verdict verdict, const char *reason) {
    return examination_of(check_result_new(verdict, reason), NULL, NULL);
}

// The first finding; else `agree` if any function agrees; else what kept the first from running.
static examination *examine_cases(const char *name, const import_result *imported,
                                  const struct settings *settings) {
    examination *best = NULL;
    for (unsigned i = 0; i < imported->cases->len; i++) {
        const struct imported_case *next = imported->cases->pdata[i];
        g_autoptr(check_result) result = check_case(settings, name, next->source);
        const bool final = ends_the_search(result), agrees = result->verdict == VERDICT_AGREE;
        const bool better = !best || (agrees && best->result->verdict != VERDICT_AGREE);
        if (final || (better && !next->compile_only)) {
            examination_free(best);
            best = examination_of(g_steal_pointer(&result), next->source,
                                  agrees ? NULL : next->function);
        }
        if (final)
            break;
    }
    return best ? best : examination_ended(imported->verdict, imported->detail);
}

examination *examine(const char *name, GBytes *source, const struct settings *settings) {
    g_autoptr(import_result) imported = import_source(name, source, IMPORT_TO_CHECK);
    if (imported->unchanged ||
        (!imported->cases->len && imported->verdict == VERDICT_INVALID_INPUT))
        return examination_of(check_case(settings, name, source), source, NULL);

    examination *examined = examine_cases(name, imported, settings);
    for (unsigned i = 0; i < imported->notes->len; i++)
        g_ptr_array_add(examined->notes, g_strdup(imported->notes->pdata[i]));
    if (imported->runnable && imported->functions_run < imported->functions)
        g_ptr_array_add(examined->notes,
                        g_strdup_printf("%u of %u functions can be run; the rest are only compiled",
                                        imported->functions_run, imported->functions));
    return examined;
}

void examination_free(examination *examined) {
    if (!examined)
        return;
    check_result_free(examined->result);
    g_clear_pointer(&examined->source, g_bytes_unref);
    g_free(examined->function);
    g_ptr_array_unref(examined->notes);
    g_free(examined);
}
