#include "harness/triage/stock/commands.h"

#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/case/pipeline.h"
#include "ir/case/plugin_use.h"
#include "ir/libllvm/plugins.h"
#include "ir/managed/deopt.h"
#include "oracles/check/compiler.h"
#include "oracles/check/explain.h"
#include "oracles/check/options.h"
#include "support/words.h"

#include <string.h>

enum { SIGNAL_STATUS = 128, STEPS_PER_SECOND = 50000000 };

char *shell_word(const char *word) {
    bool plain = g_regex_match_simple("\\A[-A-Za-z0-9_=+.,/:]+\\z", word, G_REGEX_RAW, 0);
    return plain ? g_strdup(word) : g_shell_quote(word);
}

int shell_status(const struct behaviour *behaviour) {
    return behaviour->status + (behaviour->ending == ENDED_BY_SIGNAL ? SIGNAL_STATUS : 0);
}

unsigned compile_seconds(void) {
    return MAX(check_defaults().compile_ms / 1000, 1);
}

unsigned run_seconds(const check_result *result) {
    return 2 + (unsigned)(result->steps / STEPS_PER_SECOND);
}

static void add_option(GString *line, const char *name, const char *value) {
    g_autofree char *word = shell_word(value);
    g_string_append_printf(line, "%s%s%s", line->len ? " " : "", name, word);
}

static void add_plugins(GString *line, const char *option) {
    for (unsigned i = 0; i < plugins_loaded()->len; i++)
        add_option(line, option, ((const struct pass_plugin *)plugins_loaded()->pdata[i])->path);
}

char *plugin_arguments(const struct config *config) {
    GString *line = g_string_new(NULL);
    if (config_uses_plugins(config))
        add_plugins(line, "-" PLUGIN_OPTION "=");
    return g_string_free(line, false);
}

// Adds -NAME=VALUE unless the case's own options give one, which then wins.
static void add_default(GString *line, const char *flags, const char *name, const char *value) {
    g_autofree char *pattern = g_strdup_printf("(^| )-?%s", name);
    if (*value && !g_regex_match_simple(pattern, flags, G_REGEX_RAW, 0))
        add_option(line, name, value);
}

static void add_target(GString *line, const struct config *config) {
    add_option(line, "-mtriple=", TARGET_TRIPLE);
    add_default(line, config->flags, "-mcpu=", config->cpu);
    if (*config->features) // These add up.
        add_option(line, "-mattr=", config->features);
    add_default(line, config->flags, "-relocation-model=", "pic");
}

static void add_flags(GString *line, const char *flags, bool for_opt) {
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    for (GStrv word = words; *word; word++) {
        // To opt, a level means a pipeline.
        g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
        if (**word &&
            !word_is_among(name + strspn(name, "-"), for_opt ? "O0 O1 O2 O3" : OPTIONS_OF_OPT))
            add_option(line, "", *word);
    }
}

// A test of these passes names no target: they ask nothing about it that the module's triple and
// layout do not tell.
static bool needs_target(const struct config *config) {
    return *config->features || !g_str_equal(config->cpu, config_default().cpu) ||
           !word_is_among(config->passes,
                          "instcombine<no-verify-fixpoint> instsimplify gvn newgvn "
                          "early-cse* sccp ipsccp reassociate correlated-propagation "
                          "constraint-elimination function-attrs dse sroa* bdce");
}

static void add_opt_run(GPtrArray *runs, const char *passes, const check_result *result) {
    const struct config config = config_as_run(&result->config);
    g_autofree char *plugins = plugin_arguments(&config);
    GString *line = g_string_new(plugins);
    add_option(line, "-passes=", passes);
    if (!result->example || needs_target(&config))
        add_target(line, &config);
    if (has_code_generator_pass(passes))
        g_string_append_printf(line, " -codegen-opt-level=%u", config.codegen);
    add_flags(line, config.flags, true);
    if (result->verdict == VERDICT_INVALID_OUTPUT && result->stage == STAGE_OPTIMIZE)
        g_string_append(line, " -verify-each");
    g_ptr_array_add(runs, g_string_free(line, false));
}

// opt takes a pipeline's level from its first pass, so the module pass that rewrites statepoints
// gets a run of its own, as it does in diverge.
static void add_opt_runs(GPtrArray *runs, const char *pipeline, const check_result *result) {
    g_autoptr(GPtrArray) tree = pipeline_parse(pipeline);
    if (!tree) {
        add_opt_run(runs, pipeline, result);
        return;
    }
    g_auto(GStrv) pieces = pipeline_split_at(tree, REWRITE_STATEPOINTS);
    for (GStrv piece = pieces; *piece; piece++)
        add_opt_run(runs, *piece, result);
}

static char *llc_arguments(const struct config *config, const check_result *result) {
    GString *line = g_string_new(NULL);
    g_autofree char *level = g_strdup_printf("%u", config->codegen);
    if (flags_use_plugins(config->flags))
        add_plugins(line, "-load=");
    add_default(line, config->flags, "-O", level);
    add_target(line, config);
    add_flags(line, config->flags, false);
    if (result->verdict == VERDICT_INVALID_OUTPUT &&
        !strstr(config->flags, "-verify-machineinstrs"))
        g_string_append(line, " -verify-machineinstrs");
    g_string_append(line, " -filetype=obj");
    return g_string_free(line, false);
}

static void add_linking(struct stock_commands *commands, const char *text,
                        const check_result *result) {
    // Besides the collector, the runtime has the compiler helpers that libgcc lacks.
    commands->needs_runtime = g_regex_match_simple(
        "@dv_gc_|\\b(bfloat|half|atomic|atomicrmw|cmpxchg)\\b|mul\\.with\\.overflow\\.\\w*i\\d{3}",
        text, G_REGEX_RAW, 0);
    bool needs_cxx = g_regex_match_simple("@(__cxa_|__gxx_|_Z)", text, G_REGEX_RAW, 0);
    commands->link = g_strconcat("-no-pie", needs_cxx ? " -l:libstdc++.so.6" : "", " -lm", NULL);
    if (result->patch_sites || (result->expected.deopt && result->expected.deopt->len)) {
        g_autofree char *widths = deopt_widths(result->expected.deopt);
        g_autofree char *values = shell_word(widths);
        g_autofree char *sites = result->patch_sites ? shell_word(result->patch_sites) : NULL;
        commands->environment =
            g_strconcat("DV_DEOPT=", values, sites ? " DV_PATCH=" : NULL, sites, NULL);
    }
    commands->needs_runtime |=
        commands->environment ||
        g_regex_match_simple("experimental\\.guard|deoptimize|!make\\.implicit", text, G_REGEX_RAW,
                             0);
}

struct stock_commands stock_commands_for(GBytes *source, const check_result *result) {
    struct stock_commands commands = {.opt = g_ptr_array_new_with_free_func(g_free)};
    if (result->stage < STAGE_OPTIMIZE) {
        g_autofree char *expectation = source_directive(source, "expect-verifier");
        commands.must_reject = expectation && g_str_has_prefix(expectation, "reject");
        g_ptr_array_add(commands.opt, g_strdup("-passes=verify"));
        return commands;
    }
    g_autofree char *text = source_text(source);
    const struct config config = config_as_run(&result->config);
    g_autoptr(ir_case) parsed = case_parse("case", source, NULL);
    g_autofree char *pipeline = parsed ? case_pipeline(parsed->module, &config) : g_strdup("");
    add_opt_runs(commands.opt, pipeline, result);
    commands.compares = result->example;
    bool is_run = result->verdict == VERDICT_WRONG_CODE && !commands.compares;
    if (is_run || result->stage >= STAGE_CODEGEN)
        commands.llc = llc_arguments(&config, result);
    if (commands.llc && parsed && module_has_guards(parsed->module))
        add_opt_run(commands.opt, LOWER_GUARDS, result);
    if (is_run)
        add_linking(&commands, text, result);
    return commands;
}

void stock_commands_clear(struct stock_commands *commands) {
    g_ptr_array_unref(commands->opt);
    g_free(commands->llc);
    g_free(commands->link);
    g_free(commands->environment);
}
