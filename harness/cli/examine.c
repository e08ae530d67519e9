#include "harness/cli/examine.h"

#include "harness/cli/cli.h"
#include "harness/import/front_end.h"
#include "harness/import/import.h"
#include "harness/import/run_lines.h"
#include "harness/import/usable_config.h"
#include "harness/reduce/novelty.h"
#include "harness/triage/suspect.h"
#include "ir/case/directives.h"
#include "oracles/check/options.h"
#include "oracles/x86/processor.h"

enum { CHECKS_WORTH_A_CHILD = 8 };
enum { NAMED_FUNCTIONS = 8 };       // Of those that were not compared.
enum { INPUTS_FOR_PAIRS = 200000 }; // More than beside a compilation, as nothing else is done.

// The module as written comes first: its verdict stands unless a later row has a finding.
static const char *const default_matrix[] = {
    "passes=none codegen=O0",
    "passes=none codegen=O2",
    "passes=default<O1> codegen=O1",
    "passes=default<O2> codegen=O2",
    "passes=default<O3> codegen=O3 cpu=x86-64-v3",
    "passes=default<O2> codegen=O2 cpu=native flags=-relocation-model=static",
};

void settings_validate(const struct settings *settings) {
    struct config config = config_default();
    g_autoptr(GError) error = NULL;
    if (settings_apply(settings, &config) && !check_config(&config, &error))
        cli_usage_error("%s", error->message);
}

void settings_clear(struct settings *settings) {
    g_free(settings->passes);
    g_free(settings->codegen);
    g_free(settings->cpu);
    g_free(settings->features);
    g_strfreev(settings->flags);
}

static examination *examination_of(check_result *result, GBytes *source, const char *function) {
    examination *examined = g_new(examination, 1);
    *examined = (examination){result,
                              source ? g_bytes_ref(source) : NULL,
                              g_strdup(function),
                              g_ptr_array_new_with_free_func(g_free),
                              {.novelty = NOVELTY_UNASKED}};
    return examined;
}

// What the baseline has said during one examination.
struct screening {
    struct baseline_answer answer; // About the new finding that has ended the search,
    GBytes *source;                // and its case.
    examination *passed_over;      // The first undecided finding, or else the first old one.
    const char *function;          // The one that the current case's driver calls, or NULL.
};

static void pass_over(struct screening *screening, check_result *result, GBytes *source,
                      struct baseline_answer answer) {
    const counterexample *example = result->example;
    const bool names_function = example && !g_str_equal(example->function, "main");
    g_autoptr(examination) examined =
        examination_of(result, source, names_function ? example->function : screening->function);
    examined->baseline = answer;
    if (screening->passed_over && screening->passed_over->baseline.novelty <= answer.novelty)
        return;
    examination_free(screening->passed_over);
    screening->passed_over = g_steal_pointer(&examined);
}

// As check_source, but a finding that is not new becomes inconclusive, so that the search goes on.
// A counterexample ends the search of a module's functions, so the rest are searched without it.
static check_result *check_for_new(struct screening *screening, const char *name, GBytes *whole,
                                   const struct check_options *options) {
    g_autoptr(GBytes) source = g_bytes_ref(whole);
    for (;;) {
        check_result *result = check_source(name, source, options);
        if (!baseline_library() || !verdict_is_finding(result->verdict))
            return result;
        const struct baseline_answer answer = ask_baseline(source, result, ASK_FULLY);
        if (answer.novelty == NOVELTY_NEW) {
            screening->answer = answer;
            screening->source = g_steal_pointer(&source);
            return result;
        }
        GBytes *rest = result->example ? without_function(source, result->example->function) : NULL;
        const enum stage stage = result->stage;
        pass_over(screening, result, source, answer);
        g_bytes_unref(source);
        source = rest;
        if (rest)
            continue;
        check_result *inconclusive = check_result_new(VERDICT_UNSUPPORTED, "it is not new");
        inconclusive->stage = stage;
        return inconclusive;
    }
}

static bool ends_the_search(const check_result *result) {
    return verdict_is_finding(result->verdict) || result->verdict == VERDICT_INVALID_INPUT;
}

// The host's CPU goes by its name where that will do, so that a finding shows on other machines.
static void fit_cpu_to_host(struct config *config) {
    const bool is_host = g_str_equal(config->cpu, "native");
    g_autofree char *missing = missing_host_feature(is_host ? host_cpu_name() : config->cpu, "");
    if (is_host && !missing)
        config_set(config, "cpu", host_cpu_name(), NULL);
    else if (!is_host && missing)
        config_set(config, "cpu", "", NULL);
}

static check_result *check_matrix(struct screening *screening, const char *name, GBytes *source,
                                  struct check_options options) {
    g_autoptr(check_result) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(default_matrix); i++) {
        struct config config = config_default();
        config_parse(&config, default_matrix[i], NULL);
        fit_cpu_to_host(&config);
        options.config = &config;
        g_autoptr(check_result) result = check_for_new(screening, name, source, &options);
        if (ends_the_search(result) || result->stage < STAGE_OPTIMIZE)
            return g_steal_pointer(&result);
        if (!first)
            first = g_steal_pointer(&result);
        else // Each row searches the same functions.
            first->refinement =
                result->refinement.functions ? result->refinement : first->refinement;
        // The other rows can then only crash the compiler, and need not wait for the interpreter.
        if (first->verdict != VERDICT_AGREE && first->verdict != VERDICT_UNSUPPORTED)
            options.limits.steps = 1;
    }
    return g_steal_pointer(&first);
}

static check_result *check_under(struct screening *screening, const char *name, GBytes *source,
                                 const struct config *config, struct check_options options) {
    options.config = config;
    check_result *result = check_for_new(screening, name, source, &options);

    // A mistake in the configuration is one even where the case does not get that far.
    g_autoptr(GError) error = NULL;
    if (result->stage < STAGE_CODEGEN && !ends_the_search(result) &&
        !check_config(config, &error)) {
        g_free(result->reason);
        result->verdict = VERDICT_INVALID_INPUT;
        result->reason = g_strdup(error->message);
    }
    return result;
}

examination *examination_ended(enum verdict verdict, const char *reason) {
    return examination_of(check_result_new(verdict, reason), NULL, NULL);
}

struct subject {
    const char *name;
    const struct settings *settings;
    const struct case_header *header;
    const import_result *imported;
    GPtrArray
        *uncompared; // "@NAME: why" for each function that some configuration did not compare.
    GHashTable *uncompared_cases;
    struct refinement_counts refinement;
    char *as_written_gap; // Why the module as written did not get through its passes.
    struct screening *screening;
    const char *as_written_proof; // Why this configuration's passes were right about it; or NULL.
    bool skipped_code;            // Some case agrees without its machine code.
};

// `planned` is NULL where nothing is asked for.
static check_result *check_case(struct subject *subject, const struct planned_config *planned,
                                const struct imported_case *imported) {
    GBytes *source = imported->source;
    subject->screening->function = imported->function;
    struct check_options options = check_defaults();
    options.inputs = subject->settings->inputs ? subject->settings->inputs : options.inputs;
    // A driver's module holds functions that the module as written has already had searched.
    if (!imported->compile_only && subject->imported->runnable < subject->imported->cases->len)
        options.inputs = 0;
    // Where the file has no config line, a case's own names the processor of its function.
    struct case_header own;
    const bool has_processor = !subject->header->has_config &&
                               source_header(subject->name, source, &own, NULL) && own.has_config;
    if (!planned && !has_processor)
        return check_matrix(subject->screening, subject->name, source, options);
    struct config config = planned ? planned->config : config_default();
    if (has_processor) {
        if (strcmp(own.config.cpu, config_default().cpu) != 0)
            config_copy_key(&config, &own.config, KEY_CPU);
        add_usable_features(&config, own.config.features);
        settings_apply(subject->settings, &config);
    }
    const bool needs_no_code = planned && planned->needs_no_code;
    options.notes_changes = needs_no_code && imported->compile_only;
    g_autoptr(check_result) result =
        check_under(subject->screening, subject->name, source, &config, options);
    if (!needs_no_code || imported->compile_only || result->verdict != VERDICT_UNSUPPORTED ||
        result->stage < STAGE_CODEGEN)
        return g_steal_pointer(&result);
    options.last_stage = STAGE_OPTIMIZE;
    g_autoptr(check_result) interpreted = check_source(subject->name, source, &options);
    if (interpreted->verdict != VERDICT_AGREE)
        return g_steal_pointer(&result);
    subject->skipped_code = true;
    return g_steal_pointer(&interpreted);
}

static void add_counts(struct refinement_counts *sum, const struct refinement_counts *more) {
    sum->functions += more->functions;
    sum->refined += more->refined;
    sum->exhausted += more->exhausted;
    sum->inputs += more->inputs;
}

// The cases without a main. A counterexample there goes first, as it needs no driver.
static examination *examine_as_written(struct subject *subject,
                                       const struct planned_config *planned) {
    const import_result *imported = subject->imported;
    for (unsigned i = imported->runnable; i < imported->cases->len; i++) {
        const struct imported_case *next = imported->cases->pdata[i];
        g_autoptr(check_result) result = check_case(subject, planned, next);
        const char *function = result->example ? result->example->function : next->function;
        add_counts(&subject->refinement, &result->refinement);
        if (ends_the_search(result))
            return examination_of(g_steal_pointer(&result), next->source, function);
        if (planned && planned->needs_no_code && result->stage >= STAGE_CODEGEN)
            subject->as_written_proof =
                result->is_unchanged ? "the passes left the module as it was"
                : result->refinement.refined
                    ? "what the passes made refines its source on searched inputs"
                    : NULL;
        if (result->stage < STAGE_CODEGEN && result->reason && !subject->as_written_gap)
            subject->as_written_gap = g_steal_pointer(&result->reason);
    }
    return NULL;
}

// Under one configuration: the first finding; else what kept main from agreeing; else `agree` if
// any function agrees; else what kept the first from it.
static examination *examine_cases(struct subject *subject, const struct planned_config *planned) {
    const import_result *imported = subject->imported;
    g_autoptr(examination) as_written = examine_as_written(subject, planned);
    if (as_written && as_written->result->example)
        return g_steal_pointer(&as_written);
    g_autoptr(examination) best =
        imported->main_skipped ? examination_ended(imported->verdict, imported->detail) : NULL;
    bool settled = imported->main_skipped;
    for (unsigned i = 0; i < imported->runnable; i++) {
        const struct imported_case *next = imported->cases->pdata[i];
        g_autoptr(check_result) result = check_case(subject, planned, next);
        const counterexample *example = result->example;
        const bool names_function = example && !g_str_equal(example->function, "main");
        add_counts(&subject->refinement, &result->refinement);
        if (ends_the_search(result))
            return examination_of(g_steal_pointer(&result), next->source,
                                  names_function ? example->function : next->function);
        const bool agrees = result->verdict == VERDICT_AGREE;
        if (!agrees && next->function && g_hash_table_add(subject->uncompared_cases, (void *)next))
            g_ptr_array_add(subject->uncompared,
                            g_strdup_printf("@%s: %s", next->function, result->reason));
        const bool settles = !agrees && g_strcmp0(next->function, "main") == 0;
        if (!best || settles || (agrees && !settled && best->result->verdict != VERDICT_AGREE)) {
            examination_free(best);
            best = examination_of(g_steal_pointer(&result), next->source,
                                  agrees ? NULL : next->function);
        }
        settled |= settles;
    }
    if (as_written)
        return g_steal_pointer(&as_written);
    return best ? g_steal_pointer(&best) : examination_ended(imported->verdict, imported->detail);
}

// A RUN line of opt asks for no machine code, so it needs no function that a driver can run.
static examination *examine_with_or_without_driver(struct subject *subject,
                                                   const struct planned_config *planned) {
    subject->as_written_proof = NULL;
    g_autoptr(examination) driven = examine_cases(subject, planned);
    if (verdict_kind(driven->result->verdict) != KIND_INCONCLUSIVE || !subject->as_written_proof ||
        subject->imported->main_skipped || g_strcmp0(driven->function, "main") == 0)
        return g_steal_pointer(&driven);
    examination *examined = examination_ended(VERDICT_AGREE, NULL);
    examined->result->config = planned->config;
    examined->result->stage = STAGE_OPTIMIZE;
    g_ptr_array_add(examined->notes,
                    g_strconcat("no driver ran, but ", subject->as_written_proof, NULL));
    return examined;
}

static examination *examine_planned(struct subject *subject, const struct planned_config *planned) {
    const char *obstacle = planned->obstacle;
    if (!obstacle && planned->uses_module_triple && subject->imported->foreign_architecture)
        obstacle = "it generates code for the module's own target, and diverge runs only x86-64";
    if (!obstacle)
        return examine_with_or_without_driver(subject, planned);
    if (!planned->run_line)
        return examination_ended(VERDICT_UNSUPPORTED, obstacle);
    g_autofree char *reason = g_strdup_printf("%s:%u: this RUN line cannot be checked: %s",
                                              subject->name, planned->run_line, obstacle);
    return examination_ended(VERDICT_UNSUPPORTED, reason);
}

// The first finding; else what kept the first configuration from agreeing; else `agree`.
static examination *examine_plan(struct subject *subject, const GArray *configs) {
    g_autoptr(examination) best = NULL;
    unsigned agreeing = 0;
    for (unsigned i = 0; i < configs->len; i++) {
        g_autoptr(examination) next =
            examine_planned(subject, &g_array_index(configs, struct planned_config, i));
        if (ends_the_search(next->result))
            return g_steal_pointer(&next);
        const bool agrees = next->result->verdict == VERDICT_AGREE;
        agreeing += agrees;
        if (!best || (!agrees && best->result->verdict == VERDICT_AGREE)) {
            examination_free(best);
            best = g_steal_pointer(&next);
        }
    }
    if (!best)
        return examine_cases(subject, NULL);
    if (configs->len > 1)
        g_ptr_array_add(best->notes,
                        g_strdup_printf("%u of %u configurations agree", agreeing, configs->len));
    return g_steal_pointer(&best);
}

static void add_lines(GPtrArray *to, const GPtrArray *from) {
    for (unsigned i = 0; i < from->len; i++)
        g_ptr_array_add(to, g_strdup(from->pdata[i]));
}

static void note_uncompared(examination *examined, const struct subject *subject) {
    const import_result *imported = subject->imported;
    const unsigned compared =
        imported->functions_run - g_hash_table_size(subject->uncompared_cases);
    if (examined->result->verdict != VERDICT_AGREE || compared == imported->functions)
        return;
    g_ptr_array_add(examined->notes, g_strdup_printf("only %u of %u functions were compared",
                                                     compared, imported->functions));
    for (unsigned i = 0; i < MIN(subject->uncompared->len, NAMED_FUNCTIONS); i++)
        g_ptr_array_add(examined->notes,
                        g_strconcat("not compared: ", subject->uncompared->pdata[i], NULL));
}

// Such a case gets no further than the verifier, so whatever else is asked for does not run.
static examination *examine_verifier_case(struct screening *screening, const char *name,
                                          GBytes *source, const struct case_header *header,
                                          const struct settings *settings) {
    struct config config = header->config;
    const bool has_options = settings_apply(settings, &config);
    check_result *result = check_under(screening, name, source, &config, check_defaults());
    g_autoptr(GPtrArray) requests = run_requests(source);
    if (result->verdict == VERDICT_AGREE && header->expectation == EXPECT_ACCEPT &&
        (has_options || requests->len)) {
        result->verdict = VERDICT_UNSUPPORTED;
        result->reason = g_strdup_printf(
            "the verifier accepts it, but a case with an expect-verifier line is not compiled, as "
            "the %s ask",
            has_options ? "options" : "RUN lines");
    }
    examination *examined = examination_of(result, source, NULL);
    if (result->verdict == VERDICT_AGREE && header->has_config)
        g_ptr_array_add(examined->notes,
                        g_strdup("a case with an expect-verifier line is verified, not compiled"));
    return examined;
}

static examination *examine_pairs(const char *name, GBytes *source, struct check_options options,
                                  const struct settings *settings) {
    options.inputs = settings->inputs ? settings->inputs : INPUTS_FOR_PAIRS;
    check_result *result = check_source(name, source, &options);
    examination *examined =
        examination_of(result, NULL, result->example ? result->example->function : NULL);
    for (unsigned i = 0; result->left_out && result->left_out[i] && i < NAMED_FUNCTIONS; i++)
        g_ptr_array_add(examined->notes, g_strconcat("not compared: ", result->left_out[i], NULL));
    return examined;
}

examination *examine_after(const char *before_name, GBytes *before, const char *name, GBytes *after,
                           const struct settings *settings) {
    struct check_options options = check_defaults();
    options.last_stage = STAGE_VERIFY;
    g_autoptr(check_result) read = check_source(before_name, before, &options);
    if (read->verdict != VERDICT_AGREE)
        return examination_of(g_steal_pointer(&read), NULL, NULL);
    options = check_defaults();
    options.before = before;
    return examine_pairs(name, after, options, settings);
}

// What follows `stem` in the name of each function that is defined with it.
static GPtrArray *suffixes_defined(GBytes *source, const char *stem) {
    GPtrArray *suffixes = g_ptr_array_new_with_free_func(g_free);
    if (source_is_bitcode(source))
        return suffixes;
    g_autofree char *text = source_text(source);
    g_autofree char *pattern =
        g_strconcat("^[ \\t]*define [^@\\n]*@", stem, "([\\w.$-]*)\\s*\\(", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(suffixes, g_match_info_fetch(match, 1));
    return suffixes;
}

// LLVM's own tests use these names too, but say how they are to be run. `notes` gets what is not
// compared, so that `agree` is not taken for a verdict on that transformation.
static bool compares_src_with_tgt(GBytes *source, const plan *asked, GPtrArray *notes) {
    g_autoptr(GPtrArray) sources = suffixes_defined(source, "src");
    if (!sources->len)
        return false;
    g_autoptr(GPtrArray) targets = suffixes_defined(source, "tgt");
    g_autoptr(GHashTable) has_target = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < targets->len; i++)
        g_hash_table_add(has_target, targets->pdata[i]);
    bool has_pair = false;
    for (unsigned i = 0; i < sources->len; i++)
        has_pair |= g_hash_table_contains(has_target, sources->pdata[i]);
    if (asked->configs->len) {
        if (has_pair)
            g_ptr_array_add(notes, g_strdup("@src was not compared with @tgt, because a RUN line, "
                                            "config line or option asks to compile them"));
        return false;
    }
    for (unsigned i = 0; i < sources->len && notes->len < NAMED_FUNCTIONS; i++) {
        const char *suffix = sources->pdata[i];
        // Far from any pair, a name such as @src_copy is just a name.
        if (!g_hash_table_contains(has_target, suffix) && (targets->len || !*suffix))
            g_ptr_array_add(notes, g_strdup_printf("there is no @tgt%s to compare @src%s with",
                                                   suffix, suffix));
    }
    return has_pair;
}

static examination *examine_screened(struct screening *screening, const char *name, GBytes *source,
                                     const struct settings *settings) {
    struct case_header header;
    g_autoptr(GError) error = NULL;
    if (!source_header(name, source, &header, &error))
        return examination_ended(VERDICT_INVALID_INPUT, error->message);
    if (header.expectation != EXPECT_NOTHING)
        return examine_verifier_case(screening, name, source, &header, settings);

    g_autoptr(plan) asked = plan_for(source, &header, settings);
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new_with_free_func(g_free);
    if (compares_src_with_tgt(source, asked, unpaired)) {
        struct check_options options = check_defaults();
        options.compares_src_with_tgt = true;
        examination *examined = examine_pairs(name, source, options, settings);
        add_lines(examined->notes, unpaired);
        return examined;
    }
    // Before the cases are made, which the child would otherwise have to hold.
    if (!header.has_config)
        check_keep_child();
    g_autoptr(GBytes) for_any_cpu = asked->configs->len ? NULL : without_default_cpu(source);
    g_autoptr(import_result) imported =
        import_source(name, for_any_cpu ? for_any_cpu : source, IMPORT_TO_CHECK);
    const size_t configs = asked->configs->len ? asked->configs->len : G_N_ELEMENTS(default_matrix);
    if (imported->cases->len * configs < CHECKS_WORTH_A_CHILD)
        check_release_child();
    // The oracle says where the fault is, which the importer cannot always.
    if (!imported->cases->len && imported->verdict == VERDICT_INVALID_INPUT)
        return examination_of(
            check_under(screening, name, source, &header.config, check_defaults()), source, NULL);

    g_autoptr(GPtrArray) uncompared = g_ptr_array_new_with_free_func(g_free);
    add_lines(uncompared, imported->skipped);
    g_autoptr(GHashTable) uncompared_cases = g_hash_table_new(NULL, NULL);
    struct subject subject = {name, settings, &header,   imported, uncompared, uncompared_cases,
                              {0},  NULL,     screening, NULL,     false};
    examination *examined = examine_plan(&subject, asked->configs);
    examined->result->refinement = subject.refinement;
    add_lines(examined->notes, imported->notes);
    add_lines(examined->notes, asked->notes);
    add_lines(examined->notes, unpaired);
    if (subject.as_written_gap && examined->result->verdict == VERDICT_AGREE)
        g_ptr_array_add(examined->notes,
                        g_strconcat("no inputs were searched: ", subject.as_written_gap, NULL));
    if (subject.skipped_code && examined->result->verdict == VERDICT_AGREE)
        g_ptr_array_add(examined->notes,
                        g_strdup("what opt's passes made was interpreted, as its code cannot run"));
    g_free(subject.as_written_gap);
    note_uncompared(examined, &subject);
    return examined;
}

static examination *examine_as_given(const char *name, GBytes *source,
                                     const struct settings *settings) {
    struct screening screening = {0};
    g_autoptr(examination) examined = examine_screened(&screening, name, source, settings);
    check_release_child();
    g_autoptr(examination) passed_over = screening.passed_over;
    g_autoptr(GBytes) new_case = screening.source;
    if (!ends_the_search(examined->result) && passed_over) {
        add_lines(passed_over->notes, examined->notes);
        return g_steal_pointer(&passed_over);
    }
    if (!baseline_library() || !verdict_is_finding(examined->result->verdict))
        return g_steal_pointer(&examined);
    examined->baseline =
        new_case ? screening.answer
                 : answer_of(NOVELTY_UNDECIDED, VERDICT_AGREE, "no LLVM made @tgt from @src");
    if (new_case) {
        g_bytes_unref(examined->source);
        examined->source = g_steal_pointer(&new_case);
    }
    return g_steal_pointer(&examined);
}

// NULL unless the test agrees when its refused passes and options do run.
static examination *agreement_in_spite_of_refusal(const char *name, GBytes *source,
                                                  const struct settings *settings) {
    allow_blameless_configurations(true);
    g_autoptr(examination) examined = examine_as_given(name, source, settings);
    allow_blameless_configurations(false);
    return examined->result->verdict == VERDICT_AGREE ? g_steal_pointer(&examined) : NULL;
}

// The module as given goes first: the library takes the place of calls that LLVM may crash on.
examination *examine(const char *name, GBytes *source, const struct settings *settings) {
    g_autoptr(examination) examined = examine_as_given(name, source, settings);
    const enum verdict verdict = examined->result->verdict;
    if (verdict != VERDICT_UNSUPPORTED && verdict != VERDICT_NONDETERMINISTIC)
        return g_steal_pointer(&examined);
    if (is_lit_test(source) && names_blameless_refusal(examined->result->reason)) {
        examination *agreed = agreement_in_spite_of_refusal(name, source, settings);
        return agreed ? agreed : g_steal_pointer(&examined);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) linked = with_library(name, source, &error);
    if (!linked)
        return examination_ended(VERDICT_INVALID_INPUT, error->message);
    return linked == source ? g_steal_pointer(&examined) : examine_as_given(name, linked, settings);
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
