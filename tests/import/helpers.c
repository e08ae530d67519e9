#include "tests/import/helpers.h"

#include "oracles/check/check.h"

import_result *import_text(const char *text, enum import_purpose purpose) {
    g_autoptr(GBytes) source = text_bytes(text);
    return import_source("input.ll", source, purpose);
}

char *case_for(const import_result *result, const char *function) {
    for (unsigned i = 0; i < result->cases->len; i++) {
        const struct imported_case *made = result->cases->pdata[i];
        if (g_strcmp0(made->function, function) == 0)
            return g_strndup(g_bytes_get_data(made->source, NULL), g_bytes_get_size(made->source));
    }
    fail_msg("no case for @%s: %s", function,
             result->skipped->len ? (char *)result->skipped->pdata[0] : result->detail);
    return NULL;
}

char *driver_for(const char *text) {
    g_autoptr(import_result) result = import_text(text, IMPORT_TO_KEEP);
    return case_for(result, "f");
}

char *output_of(const char *text) {
    g_autoptr(ir_case) parsed = parse_valid(text);
    g_autoptr(execution) run =
        interpret(parsed->module, &(struct run_options){.limits = GENEROUS_LIMITS});
    if (run->verdict != VERDICT_AGREE)
        fail_msg("%s: %s in:\n%s", verdict_name(run->verdict), run->reason, text);
    return g_strdup(run->behaviour.output->str);
}

char *replaced(const char *text, const char *from, const char *to) {
    assert_contains(text, from);
    GString *copy = g_string_new(text);
    g_string_replace(copy, from, to, 0);
    return g_string_free(copy, false);
}

void assert_agrees(const char *text) {
    const char *const lines[] = {"passes=none codegen=O0", "passes=default<O2> codegen=O2"};
    g_autoptr(GBytes) source = text_bytes(text);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        struct config config = config_default();
        assert_true(config_parse(&config, lines[i], NULL));
        struct check_options options = check_defaults();
        options.config = &config;
        g_autoptr(check_result) result = check_source("case", source, &options);
        if (result->verdict != VERDICT_AGREE)
            fail_msg("%s with %s: %s in:\n%s", verdict_name(result->verdict), lines[i],
                     result->reason, text);
    }
}
