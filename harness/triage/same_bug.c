#include "harness/triage/same_bug.h"

#include "harness/triage/specimen.h"
#include "ir/case/directives.h"
#include "ir/libllvm/capabilities.h"

static bool fails_alike(const struct failure *wanted, const check_result *result,
                        enum sameness sameness) {
    const struct failure seen = failure_of(result);
    if (wanted->verdict != VERDICT_WRONG_CODE)
        return failure_matches(wanted, &seen);
    // What is poison after one pass may be a wrong value after the next.
    return seen.verdict == VERDICT_WRONG_CODE &&
           (seen.side == wanted->side || wanted->side == SIDE_UNKNOWN) &&
           (sameness != SAME_AND_RUN || result->compared);
}

// The code generator has many bugs for one name, and another convention or type may meet another.
static bool has_same_cure(const struct bug_search *search, GBytes *source,
                          const struct config *config) {
    const finding *found = search->found;
    specimen_diagnose(found->specimen);
    const GArray *cures = found->specimen->diagnosis.cures;
    if (!cures->len)
        return !found->blame.unoptimized;
    g_autoptr(GBytes) configured = with_config(source, config);
    struct reduce_options options = *search->options;
    options.check.config = NULL;
    g_autoptr(specimen) other = specimen_of(configured, NULL, &options);
    return specimen_examine(other) &&
           specimen_is_cured_by(other, g_array_index(cures, struct branch, 0));
}

check_result *try_for_same_bug(const struct bug_search *search, GBytes *source,
                               const struct config *config, enum sameness sameness) {
    if (!source || suspect_must_stop(&search->limits))
        return NULL;
    struct suspect other = search->limits;
    other.failure.is_in_main = false;
    other.failure.is_violation &= sameness != SAME_AND_RUN;
    g_autoptr(check_result) result = suspect_check(&other, source, config);
    if (!fails_alike(&other.failure, result, sameness) ||
        !suspect_may_become(&other, source, result))
        return NULL;
    const struct blame *wanted = &search->found->blame;
    if (wanted->stage != BLAME_MIDDLE_END && sameness != SAME_PASS)
        return g_steal_pointer(&result);

    // Blame changes its suspect, so that gets a result of its own.
    check_result *again = suspect_check(&other, source, config);
    other.source = NULL;
    other.result = NULL;
    other.stays_new = false;
    suspect_become(&other, source, again);
    const struct blame blame = verdict_is_finding(again->verdict)
                                   ? blame_suspect(&other, sameness == SAME_PASS)
                                   : (struct blame){0};
    suspect_clear(&other);
    const bool is_same = blame.stage == wanted->stage && g_str_equal(blame.pass, wanted->pass) &&
                         blame.unoptimized == wanted->unoptimized;
    const bool needs_cure =
        wanted->stage == BLAME_BACK_END && result->verdict == VERDICT_WRONG_CODE;
    return is_same && (!needs_cure || has_same_cure(search, source, config))
               ? g_steal_pointer(&result)
               : NULL;
}

bool drop_hidden_options(struct config *config) {
    g_auto(GStrv) options = split_options(config->flags);
    g_autoptr(GString) kept = g_string_new(NULL);
    bool dropped = false;
    for (GStrv option = options; *option; option++) {
        const char *name = *option + strspn(*option, "-");
        g_autofree char *feature = g_strdup_printf("option:%.*s", (int)strcspn(name, "= "), name);
        if (reach_of_feature(feature) == REACH_FRONT_END)
            g_string_append_printf(kept, "%s%s", kept->len ? " " : "", *option);
        else
            dropped = true;
    }
    g_strlcpy(config->flags, kept->str, sizeof config->flags);
    return dropped;
}

GArray *default_pipelines(const finding *found, const struct config *config) {
    static const struct {
        const char *passes;
        unsigned codegen;
    } levels[] = {{"default<O2>", 2},
                  {"default<O3>", 3},
                  {"default<O1>", 1},
                  {"default<Os>", 2},
                  {"default<O0>", 0}};
    GArray *configs = g_array_new(false, false, sizeof(struct config));
    const bool is_back_end = found->blame.stage == BLAME_BACK_END;
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        const bool is_own =
            g_str_equal(config->passes, levels[i].passes) ||
            (is_back_end && config->codegen == levels[i].codegen && !configs->len) ||
            (is_back_end && config->codegen == 0 && levels[i].codegen == 0);
        if ((strstr(levels[i].passes, "Os") && llvm_has(HAS_ONLY_SPEED_PIPELINES)) ||
            (levels[i].codegen == 0 && !is_back_end && !is_own))
            continue;
        struct config level = *config;
        config_set(&level, "passes", levels[i].passes, NULL);
        level.codegen = levels[i].codegen;
        g_array_insert_val(configs, is_own ? 0 : configs->len, level);
    }
    return configs;
}
