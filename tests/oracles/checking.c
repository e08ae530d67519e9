#include "tests/oracles/checking.h"

#include "oracles/check/explain.h"

int load_warm_llvm(void **state) {
    const int failed = load_llvm(state);
    if (!failed)
        check_warm_up();
    return failed;
}

check_result *check_program(const char *text, const char *config,
                            const struct check_options *options) {
    struct config parsed = config_default();
    assert_true(config_parse(&parsed, config, NULL));
    struct check_options chosen = options ? *options : check_defaults();
    chosen.config = &parsed;
    g_autoptr(GBytes) source = text_bytes(text);
    return check_source("case.ll", source, &chosen);
}

check_result *check_sample(const char *name, const char *config,
                           const struct check_options *options) {
    g_autofree char *path = g_build_filename("tests/oracles/data", name, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return check_program(text, config, options);
}

static void plant_at_stage(enum stage stage, LLVMModuleRef module, void *context) {
    const struct fault *fault = context;
    if (stage == fault->stage)
        fault->plant(module);
}

struct check_options with_fault(const struct fault *fault) {
    struct check_options options = check_defaults();
    options.on_stage = plant_at_stage;
    options.context = (void *)fault;
    return options;
}

void assert_verdict(const check_result *result, enum verdict verdict, const char *words) {
    if (result->verdict == verdict && (!words || (result->reason && strstr(result->reason, words))))
        return;
    g_autofree char *details = explain_result(result, "  ");
    fail_msg("wanted %s (%s), got %s\n%s", verdict_name(verdict), words ? words : "any reason",
             verdict_name(result->verdict), details);
}
