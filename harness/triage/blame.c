#include "harness/triage/blame.h"

#include "harness/triage/passes.h"
#include "harness/triage/plugin_passes.h"
#include "harness/triage/settings.h"
#include "ir/case/case.h"
#include "ir/case/plugin_use.h"
#include "oracles/check/signature.h"
#include "support/words.h"

#include <string.h>

const char *blamed_stage_name(enum blamed_stage stage) {
    static const char *const names[] = {
        [BLAME_UNKNOWN] = "unknown",
        [BLAME_VERIFIER] = "verifier",
        [BLAME_MIDDLE_END] = "middle end",
        [BLAME_BACK_END] = "back end",
    };
    return names[stage];
}

static struct blame blame_named(enum blamed_stage stage, const char *name) {
    struct blame blame = {.stage = stage};
    g_strlcpy(blame.pass, name, sizeof blame.pass);
    return blame;
}

static struct blame blame_on(enum blamed_stage stage, const char *pass) {
    g_autofree char *name = pass ? pass_name(pass) : g_strdup("");
    return blame_named(stage, name);
}

// Whether the passes have gone wrong by now. One that makes a defined program undefined is at
// fault though only a later pass shows it, and likewise one whose broken IR derails the next.
static bool passes_went_wrong(const struct suspect *suspect, const check_result *result) {
    if (result->verdict == VERDICT_INVALID_OUTPUT)
        return true;
    if (suspect->failure.is_violation)
        return result->example;
    if (suspect->failure.verdict != VERDICT_WRONG_CODE)
        return result->verdict == suspect->failure.verdict;
    enum verdict judged = result->optimized_verdict;
    if (suspect->failure.side == SIDE_UNKNOWN)
        return judged != VERDICT_AGREE;
    return judged == VERDICT_WRONG_CODE || judged == VERDICT_UNDEFINED ||
           (judged == VERDICT_TOO_LONG && suspect->failure.hangs_at_run_time);
}

static bool went_wrong(const struct suspect *suspect, const check_result *result,
                       enum stage last_stage) {
    return last_stage == STAGE_OPTIMIZE ? passes_went_wrong(suspect, result)
                                        : result->verdict == suspect->failure.verdict;
}

struct bisection {
    bool always_wrong;   // Even with no optional pass.
    char *pass;          // The first whose run makes the case go wrong, or NULL.
    check_result *right; // Of the run that stopped just before it.
    check_result *wrong; // Of the run that stopped just after it.
};

static void bisection_clear(struct bisection *found) {
    g_free(found->pass);
    g_clear_pointer(&found->right, check_result_free);
    g_clear_pointer(&found->wrong, check_result_free);
}

// Runs with one limit, keeps the result on its side, and returns whether it went wrong.
static bool bisect_at(const struct suspect *suspect, unsigned limit, enum stage last_stage,
                      struct bisection *found) {
    check_result *result = suspect_bisect(suspect, (int)limit, last_stage);
    bool wrong = went_wrong(suspect, result, last_stage);
    check_result **side = wrong ? &found->wrong : &found->right;
    g_clear_pointer(side, check_result_free);
    *side = result;
    return wrong;
}

static struct bisection bisect(const struct suspect *suspect, enum stage last_stage) {
    struct bisection found = {0};
    if (suspect_must_stop(suspect))
        return found;
    if (bisect_at(suspect, 0, last_stage, &found)) {
        found.always_wrong = true;
        return found;
    }
    if (!bisect_at(suspect, EVERY_PASS, last_stage, &found))
        return found;

    unsigned right = 0;
    unsigned wrong = last_bisected_pass(found.wrong->diagnostics, NULL);
    // A crash or a hang is most often in the last pass that started.
    bool try_last = suspect->failure.verdict != VERDICT_WRONG_CODE;
    while (wrong > right + 1) {
        if (suspect_must_stop(suspect))
            return found;
        unsigned limit = try_last ? wrong - 1 : right + (wrong - right) / 2;
        try_last = false;
        *(bisect_at(suspect, limit, last_stage, &found) ? &wrong : &right) = limit;
    }
    last_bisected_pass(found.wrong->diagnostics, &found.pass);
    return found;
}

static bool try_passes(struct suspect *suspect, GBytes *source, const char *passes) {
    struct config config = suspect->result->config;
    return config_set(&config, "passes", passes, NULL) && suspect_try(suspect, source, &config);
}

static bool runs_debugify(const struct suspect *suspect) {
    return strstr(suspect->result->config.passes, DEBUGIFY);
}

static void try_without_debugify(struct suspect *suspect) {
    g_autofree char *rest = without_debugify(suspect->result->config.passes);
    if (runs_debugify(suspect))
        try_passes(suspect, suspect->source, rest);
}

// Tries a module from within the pipeline. Debug information that the failure needs is best made
// anew by debugify: in the text it is several lines for each instruction.
static bool try_isolated(struct suspect *suspect, GBytes *input, const char *passes) {
    g_autoptr(GBytes) bare = input && runs_debugify(suspect) ? without_debug_info(input) : NULL;
    // A module takes no loop adaptor.
    const char *format = g_str_equal(passes, "none")              ? DEBUGIFY
                         : g_str_has_prefix(passes, "loop-mssa(") ? DEBUGIFY ",function(%s)"
                                                                  : DEBUGIFY ",%s";
    g_autofree char *anew = g_strdup_printf(format, passes);
    return try_passes(suspect, bare, passes) || try_passes(suspect, bare, anew) ||
           try_passes(suspect, input, passes);
}

// Undefined behaviour that a pass introduces may need a second pass to show.
static void isolate_with_second_pass(struct suspect *suspect, const char *first, GBytes *input) {
    static const char *const seconds[] = {"instsimplify", "instcombine<no-verify-fixpoint>"};
    struct config config = suspect->result->config;
    if (!input || suspect_must_stop(suspect) || !config_set(&config, "passes", first, NULL))
        return;
    g_autoptr(check_result) alone = suspect_check(suspect, input, &config);
    if (alone->optimized_verdict != VERDICT_UNDEFINED)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        // The first element sets a pipeline's level, and a module takes no loop adaptor.
        const char *level = g_str_has_prefix(first, "loop-mssa(") ? "function" : "module";
        g_autofree char *pair = g_strdup_printf("%s(%s,%s)", level, first, seconds[i]);
        if (try_isolated(suspect, input, pair))
            return;
    }
}

// Makes the suspect `input` under that pass alone, where that still fails, and says whether it
// does.
static bool isolate_pass(struct suspect *suspect, const char *pass, GBytes *input) {
    g_autoptr(GPtrArray) pipelines = single_pass_pipelines(pass, suspect->result->config.passes);
    for (unsigned i = 0; i < pipelines->len; i++) {
        if (try_isolated(suspect, input, pipelines->pdata[i]))
            return true;
    }
    if (suspect->failure.verdict == VERDICT_WRONG_CODE && !suspect->failure.is_violation)
        isolate_with_second_pass(suspect, pipelines->pdata[0], input);
    return false;
}

static bool try_without_passes(struct suspect *suspect) {
    return g_str_equal(suspect->result->config.passes, "none") ||
           try_passes(suspect, suspect->source, "none");
}

// Bisection cannot skip a required pass, nor the one that makes statepoints explicit.
static struct blame blame_required_pass(struct suspect *suspect) {
    if (try_without_passes(suspect))
        return blame_on(BLAME_MIDDLE_END, REWRITE_STATEPOINTS);
    g_autofree char *named = only_pass(suspect->result->config.passes);
    // Metadata cannot change what the interpreter computes.
    if (suspect->failure.verdict == VERDICT_WRONG_CODE && g_strcmp0(named, DEBUGIFY) == 0)
        return blame_on(BLAME_MIDDLE_END, REWRITE_STATEPOINTS);
    return blame_on(BLAME_MIDDLE_END, suspect->result->pass ? suspect->result->pass : named);
}

// The first plugin's pass in the pipeline that fails by itself on its input there, or NULL.
static char *isolate_plugin_pass(struct suspect *suspect) {
    g_autoptr(GArray) passes = named_plugin_passes(suspect->result->config.passes);
    if (!passes->len || try_without_passes(suspect))
        return NULL;
    g_autofree char *only = only_pass(suspect->result->config.passes);
    if (only)
        return g_steal_pointer(&only);
    for (unsigned i = 0; i < passes->len && !suspect_must_stop(suspect); i++) {
        const struct plugin_pass *pass = &g_array_index(passes, struct plugin_pass, i);
        struct config config = suspect->result->config;
        config_set(&config, "passes", *pass->before ? pass->before : "none", NULL);
        g_autoptr(check_result) before = suspect_check(suspect, suspect->source, &config);
        if (passes_went_wrong(suspect, before))
            return NULL;
        if (isolate_pass(suspect, pass->name, before->optimized))
            return g_strdup(pass->name);
    }
    return NULL;
}

static struct blame blame_middle_end(struct suspect *suspect) {
    g_autofree char *plugin_pass = isolate_plugin_pass(suspect);
    if (plugin_pass)
        return blame_named(BLAME_MIDDLE_END, plugin_pass);
    struct bisection found = bisect(suspect, STAGE_OPTIMIZE);
    struct blame blame = blame_on(BLAME_MIDDLE_END, found.pass);
    // Debugify is optional, and gives a required pass the input on which it fails.
    if (found.always_wrong || g_strcmp0(found.pass, DEBUGIFY) == 0) {
        blame = blame_required_pass(suspect);
    } else if (found.pass) {
        // The last optional pass may only have prepared the input on which a required one fails.
        if (found.wrong->pass && found.wrong->verdict != VERDICT_INVALID_OUTPUT &&
            !word_is_among(found.wrong->pass, "loop loop-mssa function cgscc"))
            blame = blame_on(BLAME_MIDDLE_END, found.wrong->pass);
        if (found.wrong->verdict == VERDICT_INVALID_OUTPUT && found.wrong->message &&
            suspect->failure.verdict != VERDICT_INVALID_OUTPUT) {
            g_autofree char *message = whole_message(found.wrong->message, found.wrong->reason);
            g_strlcpy(blame.complaint, message, sizeof blame.complaint);
        }
        // A case that already has just this pass keeps its text, which may be reduced.
        g_autofree char *named = only_pass(suspect->result->config.passes);
        bool isolated = g_strcmp0(named, found.pass) == 0;
        isolate_pass(suspect, found.pass, isolated ? suspect->source : found.right->optimized);
    }
    // One of LLVM's passes that could not be isolated may only have prepared a plugin's input.
    if (!suspect->result->pass && pipeline_may_be_extended(suspect->result->config.passes) &&
        (!found.pass || pipeline_parses_without_plugins(found.pass)))
        plugin_pass = required_extension_pass(suspect);
    if (plugin_pass)
        blame = blame_named(BLAME_MIDDLE_END, plugin_pass);
    bisection_clear(&found);
    return blame;
}

// Whether the program stays right with its optional passes skipped. -opt-bisect-limit also skips
// the pass that spills the references which these options leave in registers.
static bool may_skip_passes(const struct suspect *suspect) {
    return !strstr(suspect->result->config.flags, "-registers-for-");
}

// The part of the back end that an option replaces with one that is less used, or NULL.
static const char *replaced_pass(const struct config *config) {
    if (strstr(config->flags, "-global-isel"))
        return "global-isel";
    const bool allocates =
        strstr(config->flags, "-regalloc") || strstr(config->flags, "-optimize-regalloc");
    return allocates ? "regalloc" : NULL;
}

// What is left of the back end when bisection has switched off all that it can.
static const char *required_pass(const struct config *config) {
    return replaced_pass(config) ? replaced_pass(config) : ISEL_PASS;
}

// Bisects the whole compilation, judging by the machine code's behaviour.
static struct blame blame_by_running(const struct suspect *suspect, enum blamed_stage stage) {
    if (!may_skip_passes(suspect))
        return blame_on(stage, NULL);
    struct bisection found = bisect(suspect, STAGE_RUN);
    struct blame blame = blame_on(stage, found.pass);
    if (found.always_wrong) {
        blame = blame_on(BLAME_BACK_END, required_pass(&suspect->result->config));
        blame.unoptimized = true;
    } else if (found.pass && found.right->verdict == VERDICT_UNSUPPORTED) {
        blame = blame_on(stage, NULL); // The program cannot run without that pass.
    } else if (found.pass && stage == BLAME_UNKNOWN) {
        g_autoptr(check_result) passes = suspect_bisect(suspect, EVERY_PASS, STAGE_OPTIMIZE);
        bool among_passes = last_bisected_pass(found.wrong->diagnostics, NULL) <=
                            last_bisected_pass(passes->diagnostics, NULL);
        bool judged_right = found.wrong->optimized_verdict == VERDICT_AGREE;
        // A pass whose output is right has only led the back end into its fault.
        if (among_passes && (judged_right || g_str_equal(found.pass, DEBUGIFY)))
            blame = blame_on(BLAME_BACK_END, NULL);
        else
            blame.stage = among_passes ? BLAME_MIDDLE_END : BLAME_BACK_END;
    }
    bisection_clear(&found);
    return blame;
}

// Makes the suspect the module that the code generator was given, where that still fails.
static void isolate_back_end(struct suspect *suspect) {
    g_autofree char *passes = without_debugify(suspect->result->config.passes);
    // Before its statepoints are explicit, a module is smaller and easier to reduce.
    bool unoptimized = g_str_equal(passes, "none") || g_str_equal(passes, REWRITE_STATEPOINTS);
    if (!unoptimized && !try_isolated(suspect, suspect->result->optimized, "none"))
        try_without_passes(suspect);
}

static struct blame blame_instead(struct blame bisected, const char *pass) {
    struct blame blame = blame_on(BLAME_BACK_END, pass);
    if (!bisected.unoptimized && !g_str_equal(bisected.pass, blame.pass))
        g_strlcpy(blame.exposed_by, bisected.pass, sizeof blame.exposed_by);
    return blame;
}

// Bisection can only name a pass that may be skipped, and that may only bring out the fault of one
// that may not. The machine verifier knows better. So does an option that the reduced case still
// needs: with the usual selector and allocator, the same pass does no harm.
static struct blame look_behind(const struct suspect *suspect, struct blame bisected) {
    if (suspect->failure.verdict != VERDICT_WRONG_CODE || suspect_must_stop(suspect))
        return bisected;
    struct check_options options = suspect->check;
    options.config = &suspect->result->config;
    options.verify_machine_code = true;
    options.refines = false;
    options.last_stage = STAGE_CODEGEN;
    g_autoptr(check_result) verified = check_source(suspect->name, suspect->source, &options);
    if (verified->verdict == VERDICT_INVALID_OUTPUT && verified->pass) {
        struct blame blame = blame_instead(bisected, verified->pass);
        g_strlcpy(blame.machine_complaint, verified->reason, sizeof blame.machine_complaint);
        return blame;
    }
    const char *replaced = replaced_pass(options.config);
    return replaced && !bisected.unoptimized && *bisected.pass ? blame_instead(bisected, replaced)
                                                               : bisected;
}

static struct blame blame_back_end(struct suspect *suspect, bool reduced) {
    isolate_back_end(suspect);
    if (suspect->result->pass || !reduced)
        return blame_on(BLAME_BACK_END, suspect->result->pass);

    // The suspect's own passes must all run, so bisect a copy that has none left.
    struct suspect lowered = *suspect;
    lowered.source = g_bytes_ref(suspect->source);
    lowered.result = NULL;
    lowered.stays_new = false;
    struct config config = suspect->result->config;
    config_set(&config, "passes", "none", NULL);
    GBytes *module = suspect->result->optimized ? suspect->result->optimized : suspect->source;
    struct blame blame = blame_on(BLAME_BACK_END, NULL);
    if (suspect_try(&lowered, module, &config))
        blame = look_behind(&lowered, blame_by_running(&lowered, BLAME_BACK_END));
    suspect_clear(&lowered);
    return blame;
}

// Wrong code whose optimized module the interpreter cannot judge.
static struct blame blame_either_end(struct suspect *suspect, bool reduced) {
    if (try_without_passes(suspect) && suspect->failure.side == SIDE_BACK_END)
        return blame_back_end(suspect, reduced);
    if (!reduced)
        return blame_on(BLAME_UNKNOWN, NULL);
    // It may still judge what an earlier pass left.
    struct bisection found = bisect(suspect, STAGE_OPTIMIZE);
    const bool is_guilty = found.pass && (side_of(found.wrong) == SIDE_MIDDLE_END ||
                                          found.wrong->verdict == VERDICT_INVALID_OUTPUT);
    const struct blame blame = is_guilty ? blame_on(BLAME_MIDDLE_END, found.pass)
                                         : blame_by_running(suspect, BLAME_UNKNOWN);
    bisection_clear(&found);
    return blame;
}

// Undefined behaviour from a pass is often harmless, and then the wrong code is the back end's.
static void prefer_back_end_to_undefined(struct suspect *suspect) {
    struct config config = suspect->result->config;
    if (suspect->failure.stage != STAGE_RUN || suspect_must_stop(suspect) ||
        suspect->result->optimized_verdict != VERDICT_UNDEFINED)
        return;
    config_set(&config, "passes", "none", NULL);
    g_autoptr(check_result) result = suspect_check(suspect, suspect->source, &config);
    if (result->verdict == VERDICT_WRONG_CODE && side_of(result) == SIDE_BACK_END &&
        behaves_alike(&result->actual, &suspect->result->actual) &&
        suspect_may_become(suspect, suspect->source, result))
        suspect_become(suspect, suspect->source, g_steal_pointer(&result));
}

struct blame blame_suspect(struct suspect *suspect, bool reduced) {
    try_without_debugify(suspect);
    prefer_back_end_to_undefined(suspect);
    switch (suspect->failure.stage) {
    case STAGE_PARSE:
    case STAGE_VERIFY:
        return blame_on(BLAME_VERIFIER, NULL);
    case STAGE_INTERPRET:
        return blame_on(BLAME_UNKNOWN, NULL);
    case STAGE_OPTIMIZE:
        return blame_middle_end(suspect);
    case STAGE_CODEGEN:
        return blame_back_end(suspect, reduced);
    case STAGE_RUN:
        break;
    }
    if (suspect->failure.side == SIDE_UNKNOWN)
        return blame_either_end(suspect, reduced);
    return suspect->failure.side == SIDE_MIDDLE_END ? blame_middle_end(suspect)
                                                    : blame_back_end(suspect, reduced);
}
