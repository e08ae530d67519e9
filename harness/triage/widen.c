#include "harness/triage/widen.h"

#include "harness/triage/c_case.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/case/features.h"
#include "ir/case/plugin_use.h"
#include "support/child.h"
#include "support/names.h"

// Of CPU time. Most searches take a tenth of the first.
static const double SEARCH_SECONDS = 6, PATCH_SECONDS = 0.3, REDUCER_SECONDS = 1.5;
enum { EDIT_SECONDS = 20 };

// Only the text shows that an alloca is a swifterror slot.
static enum reach reach_with(const finding *found, GBytes *source, GStrv features, char **limit) {
    g_autoptr(GPtrArray) all = names_new();
    names_add_strv(all, features);
    g_autofree char *text = source_text(source);
    if (strstr(text, "alloca swifterror"))
        names_add(all, "swifterror");
    return reach_of(found->result->verdict, (const char *const *)all->pdata, all->len, limit);
}

void rank_finding(finding *found) {
    reach_evidence_clear(&found->reach);
    found->reach.rank = reach_with(found, found->source, found->features, &found->reach.limit);
}

// `source` must be one that LLVM has verified.
static enum reach reach_of_case(const finding *found, GBytes *source, const struct config *config,
                                char **limit) {
    g_autoptr(ir_case) parsed = case_parse("case", source, NULL);
    if (!parsed)
        return REACH_OFF_PATH;
    g_auto(GStrv) features = case_features(parsed->module, config, ALL_FEATURES);
    return reach_with(found, source, features, limit);
}

// Keeps the case if it has the bug and a wider reach.
static bool try_case(const struct bug_search *search, GBytes *source, const struct config *config,
                     enum sameness sameness) {
    struct reach_evidence *reach = &search->found->reach;
    g_autofree char *limit = NULL;
    const enum reach rank = reach_of_case(search->found, source, config, &limit);
    check_result *result =
        rank < reach->rank ? try_for_same_bug(search, source, config, sameness) : NULL;
    if (!result)
        return false;
    GBytes *wider = with_config(source, config);
    reach_evidence_clear(reach);
    *reach = (struct reach_evidence){rank, g_steal_pointer(&limit), wider, result, NULL};
    return true;
}

static void print_verified(ir_case *parsed, GString *reply) {
    g_autoptr(GBytes) text = module_verify(parsed->module, NULL) ? case_print(parsed) : NULL;
    if (text)
        g_string_append_len(reply, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
}

static void reprint(void *source, GString *reply) {
    g_autoptr(ir_case) parsed = case_parse("case", source, NULL);
    if (parsed)
        print_verified(parsed, reply);
}

// No caller learns anything about a weak function, as if it were in another file.
static void weaken_functions(void *source, GString *reply) {
    g_autoptr(ir_case) parsed = case_parse("case", source, NULL);
    bool changed = false;
    for (LLVMValueRef function = parsed ? LLVMGetFirstFunction(parsed->module) : NULL; function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function) && LLVMGetFirstUse(function)) {
            LLVMSetLinkage(function, LLVMWeakAnyLinkage);
            changed = true;
        }
    }
    if (changed)
        print_verified(parsed, reply);
}

static GBytes *edited(child_work *edit, GBytes *source) {
    struct child_result child = child_run(edit, source, EDIT_SECONDS);
    GBytes *text =
        child.finished && child.reply->len ? g_bytes_new(child.reply->str, child.reply->len) : NULL;
    child_result_clear(&child);
    return text;
}

// A default pipeline would mostly inline and fold a reduced case, so it is also kept apart.
static void try_pipelines(const struct bug_search *search, GBytes *source,
                          const struct config *config, enum sameness sameness) {
    g_autoptr(GArray) configs = default_pipelines(search->found, config);
    if (reach_of_case(search->found, source, (void *)configs->data, NULL) >=
        search->found->reach.rank)
        return;
    g_autoptr(GBytes) apart = edited(weaken_functions, source);
    for (unsigned i = 0; i < configs->len; i++) {
        const struct config *level = &g_array_index(configs, struct config, i);
        if (try_case(search, source, level, sameness) ||
            (apart && try_case(search, apart, level, sameness)))
            return;
    }
}

// A hidden option often only overrules a cost model, which another CPU may do too.
static void try_settings(const struct bug_search *search, GBytes *source, enum sameness sameness) {
    static const char *const cpus[] = {"x86-64-v3", "x86-64-v4"};
    struct config config = search->found->result->config;
    const bool had_hidden = drop_hidden_options(&config);
    try_pipelines(search, source, &config, sameness);
    const bool tries_cpus = had_hidden && search->found->blame.stage == BLAME_MIDDLE_END;
    for (size_t i = 0; tries_cpus && i < G_N_ELEMENTS(cpus); i++) {
        config_set(&config, "cpu", cpus[i], NULL);
        try_case(search, source, &config, sameness);
        try_pipelines(search, source, &config, sameness);
    }
}

static void try_replacement(const struct bug_search *search, const char *pattern,
                            const char *replacement) {
    g_autofree char *text = source_text(search->found->source);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    if (search->found->reach.rank == REACH_FRONT_END || !g_regex_match(regex, text, 0, NULL))
        return;
    char *changed = g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
    g_autoptr(GBytes) unchecked = g_bytes_new_take(changed, strlen(changed));
    g_autoptr(GBytes) source = edited(reprint, unchecked);
    if (source)
        try_settings(search, source, SAME_PASS);
}

// The reducer has tried the C convention, and narrower integers.
static void try_commoner_ir(const struct bug_search *search) {
    static const char *const conventions[] = {"fastcc", "preserve_mostcc", "preserve_nonecc",
                                              "win64cc"};
    static const char *const integers[] = {"i32", "i64", "i128"};
    for (GStrv feature = search->found->features; *feature; feature++) {
        if (!g_str_has_suffix(*feature, "cc") || reach_of_feature(*feature) == REACH_FRONT_END)
            continue;
        g_autofree char *pattern = g_strconcat("\\b", *feature, "\\b", NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(conventions); i++)
            try_replacement(search, pattern, conventions[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
        try_replacement(search, "(?<= )i(?!(1|8|16|32|64|128)\\b)\\d+\\b", integers[i]);
}

// Reduced under its one pass, a case may have lost what carried it through the passes before.
static void try_original(const struct bug_search *search, GBytes *original) {
    struct case_header header;
    if (search->found->reach.rank == REACH_FRONT_END || !original ||
        !source_header("case", original, &header, NULL))
        return;
    drop_hidden_options(&header.config);
    g_autoptr(GArray) configs = default_pipelines(search->found, &header.config);
    const struct config *config = (void *)configs->data;
    g_autoptr(check_result) result = try_for_same_bug(search, original, config, SAME_PASS);
    if (!result)
        return;
    const struct failure failure = failure_of(result);
    struct reduce_options options = {.check = search->options->check,
                                     .failure = &failure,
                                     .jobs = search->options->jobs,
                                     .cpu_seconds = REDUCER_SECONDS,
                                     .interrupted = search->options->interrupted};
    options.check.config = config;
    g_autoptr(reduction) done = reduce("case", original, &options);
    if (!try_case(search, done->best, config, SAME_PASS))
        try_case(search, original, config, SAME_PASS);
}

static bool has_main(GBytes *source) {
    g_autofree char *text = source_text(source);
    return strstr(text, "@main(");
}

static void try_as_c(const struct bug_search *search, GBytes *source, const check_result *result) {
    struct reach_evidence *reach = &search->found->reach;
    if (reach->in_c || !source || (result->verdict == VERDICT_WRONG_CODE && !has_main(source)))
        return;
    enum reach rank;
    reach->in_c = find_c_case(search, source, &result->config, &rank);
    if (!reach->in_c || rank >= reach->rank)
        return;
    reach->rank = rank;
    g_free(reach->limit);
    reach->limit = rank == REACH_FRONT_END ? NULL : g_strdup("an option of LLVM's own");
}

static bool no_pipeline_runs(const struct blame *blame) {
    g_autofree char *feature = g_strconcat("pass:", blame->pass, NULL);
    return blame->stage == BLAME_MIDDLE_END && reach_of_feature(feature) == REACH_OFF_PATH;
}

void widen_reach(finding *found, const struct suspect *suspect, GBytes *original,
                 const struct reduce_options *options) {
    const check_result *result = found->result;
    if (result->stage < STAGE_OPTIMIZE || no_pipeline_runs(&found->blame))
        return;
    struct bug_search search = {found, options, *suspect};
    search.limits.cpu_deadline =
        cpu_seconds_with_children() + (options->only_new ? PATCH_SECONDS : SEARCH_SECONDS);
    const bool hangs = result->verdict == VERDICT_COMPILER_HANG;
    if (hangs)
        search.limits.check.compile_ms =
            MIN(options->check.compile_ms, quick_compile_ms(result->instructions));
    try_settings(&search, found->source, SAME_SIDE);
    if (options->only_new)
        return;
    try_commoner_ir(&search);
    try_original(&search, original);
    // clang has the whole limit on a hang, which a caller that shortens it cannot afford.
    if (config_uses_plugins(&result->config) ||
        (hangs && options->check.compile_ms < check_defaults().compile_ms))
        return;
    try_as_c(&search, found->source, result);
    try_as_c(&search, found->native, found->native_result);
    try_as_c(&search, found->reach.wider, found->reach.wider_result);
}
