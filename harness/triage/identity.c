#include "harness/triage/identity.h"

#include "harness/triage/passes.h"
#include "harness/triage/violation/operations.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/case/features.h"
#include "oracles/check/assertion.h"
#include "oracles/check/signature.h"
#include "support/names.h"
#include "support/words.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    SIGNATURE_FRAMES = 2,
    TITLE_FEATURES = 5,
    COMMON_FEATURES_TO_STEER = 4, // Avoiding fewer operations and types would cost most programs.
};

// Constructs that say little alone: many bugs need them, each with something else. So do options.
static const char broad_constructs[] = "gc invoke vararg va_arg tail";

static const char telling_settings[] =
    "option:* feature:+retpoline* feature:+lvi* feature:+seses feature:+harden* pass:" DEBUGIFY;

// Shapes of a call. They tell apart the bugs of a broad construct, but beside a convention or an
// attribute they are only one of several ways to run out of registers.
static const char call_shapes[] = "many-arguments large-result indirect-call";

// Beside another intrinsic, these mostly carry its operands and results.
static const char carrying_intrinsics[] = "llvm.mem* llvm.vector.reduce.* llvm.lifetime.*";

// What the legalizer says for any operation that it has no rule for.
static const char stock_phrases[] = "know how to .* this operator|library call operation";

// What comes and goes with the way that a case happens to be written or to be reduced.
static const char *const incidental[] = {
    // Parts of a statepoint or an invoke, for which "gc" and "invoke" stand.
    "statepoint", "invoked-statepoint", "relocate", "gc-result", "token-pad", "catch", "cleanup",
    "llvm.va_start", "llvm.va_end",
    // The plumbing that carries a value to the output.
    "add", "alloca", "bitcast", "br", "call", "extractelement", "extractvalue", "getelementptr",
    "icmp", "insertelement", "insertvalue", "inttoptr", "load", "phi", "ptrtoint", "sext", "store",
    "trunc", "unreachable", "volatile", "zext", "poison", "undef", "noinline", "uwtable", NULL};

// A crash's message may be no more than the way that the process died.
static bool has_llvm_message(const check_result *result) {
    return result->message && !g_str_has_prefix(result->message, "SIG") &&
           !g_str_equal(result->message, "stack overflow");
}

char *signature_of(GBytes *source, const check_result *result) {
    if (result->example)
        return g_strdup(VIOLATION_SIGNATURE);
    GString *signature = g_string_new(verdict_name(result->verdict));
    if (result->verdict == VERDICT_WRONG_CODE)
        return g_string_free(signature, false);
    if (result->verdict == VERDICT_VERIFIER_MISMATCH) {
        g_autofree char *rule = source_directive(source, "expect-verifier");
        g_string_append_printf(signature, "|%s", rule ? rule : "");
        return g_string_free(signature, false);
    }
    g_autofree char *pass = pass_name(result->pass ? result->pass : "");
    g_string_append_printf(signature, "|%s|%s", pass, result->message ? result->message : "");
    // Where a hang is stopped is chance, and a message says more than the frames that print it.
    if (result->verdict == VERDICT_COMPILER_CRASH && !has_llvm_message(result)) {
        for (unsigned i = 0; i < MIN(result->stack->len, SIGNATURE_FRAMES); i++)
            g_string_append_printf(signature, "|%s", (const char *)result->stack->pdata[i]);
    }
    return g_string_free(signature, false);
}

static bool crashes_with_stock_phrase(const check_result *result) {
    return result->verdict == VERDICT_COMPILER_CRASH && result->message &&
           g_regex_match_simple(stock_phrases, result->message, G_REGEX_RAW, 0);
}

bool crashes_by_signal(const check_result *result) {
    return result->verdict == VERDICT_COMPILER_CRASH && result->message &&
           g_str_has_prefix(result->message, "SIG");
}

bool signature_is_conclusive(const check_result *result) {
    return result->verdict == VERDICT_VERIFIER_MISMATCH ||
           (result->verdict == VERDICT_COMPILER_CRASH && has_llvm_message(result) &&
            !crashes_with_stock_phrase(result));
}

// The features of these kinds that can be part of a key.
static GPtrArray *essential_features(LLVMModuleRef module, const struct config *config,
                                     unsigned kinds) {
    GPtrArray *set = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) features = case_features(module, config, kinds);
    for (GStrv feature = features; *feature; feature++) {
        // Blame accounts for the passes. A CPU or a level mostly just brings a bug out.
        bool is_setting = strchr(*feature, ':') && !word_is_among(*feature, telling_settings);
        if (!is_setting && !g_strv_contains(incidental, *feature))
            g_ptr_array_add(set, g_strdup(*feature));
    }
    return set;
}

static unsigned count_among(const GPtrArray *set, const char *words) {
    unsigned count = 0;
    for (unsigned i = 0; i < set->len; i++)
        count += word_is_among(set->pdata[i], words);
    return count;
}

static void remove_among(GPtrArray *set, const char *words) {
    for (unsigned i = set->len; i-- > 0;) {
        if (word_is_among(set->pdata[i], words))
            g_ptr_array_remove_index(set, i);
    }
}

enum { TELLING_KINDS = FEATURES_OF_CONSTRUCTS | FEATURES_OF_CALLS | FEATURES_OF_CONFIG };

// Sets *specific to whether they are enough to name a bug.
static GPtrArray *telling_features(LLVMModuleRef module, const struct config *config,
                                   bool *specific) {
    GPtrArray *set = essential_features(module, config, TELLING_KINDS);
    unsigned broad = count_among(set, broad_constructs), shapes = count_among(set, call_shapes);
    bool has_rare = set->len > broad + shapes + count_among(set, telling_settings);
    if (has_rare)
        remove_among(set, call_shapes);
    else if (!broad)
        remove_among(set, "large-result"); // Its type says more.
    *specific = has_rare || (broad && shapes);
    return set;
}

static GPtrArray *telling_intrinsics(LLVMModuleRef module) {
    GPtrArray *intrinsics = essential_features(module, NULL, FEATURES_OF_INTRINSICS);
    if (intrinsics->len > count_among(intrinsics, carrying_intrinsics))
        remove_among(intrinsics, carrying_intrinsics);
    return intrinsics;
}

// Reduction leaves only what a bug needs, but one bug can be reached with many types and
// operations. So each kind of feature counts only if the more telling kinds have nothing specific.
// Sets *rare to whether campaigns can do without programs that have them all.
static GPtrArray *key_features(LLVMModuleRef module, const struct config *config, bool *rare) {
    GPtrArray *set = telling_features(module, config, rare);
    if (*rare)
        return set;
    bool has_construct = count_among(set, broad_constructs);
    unsigned enough_to_steer = set->len ? 2 : COMMON_FEATURES_TO_STEER;
    GPtrArray *intrinsics = telling_intrinsics(module);
    *rare = intrinsics->len > count_among(intrinsics, carrying_intrinsics);
    g_ptr_array_extend_and_steal(set, intrinsics);
    if (*rare)
        return set;
    unsigned kinds = FEATURES_OF_TYPES | (has_construct ? 0 : FEATURES_OF_OPERATIONS);
    g_ptr_array_extend_and_steal(set, essential_features(module, NULL, kinds));
    *rare = set->len >= enough_to_steer;
    return set;
}

// The bugs of passes lie in common operations, so for a violation each of those counts, and so does
// the way that it shows. Campaigns cannot do without common operations, only without rare ones.
static void add_violation_features(struct feature_sets *sets, GBytes *source,
                                   const counterexample *example) {
    g_autofree char *origin = example->origin ? printed_operation(example->origin) : NULL;
    g_autofree char *symptom = violation_is_by_poison(example)
                                   ? g_strconcat("poison from ", origin ? origin : "input", NULL)
                                   : g_strdup("wrong value");
    g_auto(GStrv) operations = printed_operations(source);
    GPtrArray *key = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *steering = g_ptr_array_new_with_free_func(g_free);
    names_add_strv(key, sets->telling);
    names_add_strv(key, operations);
    bool rare = *sets->telling;
    for (unsigned i = 0; i < key->len; i++)
        rare |= g_str_has_prefix(key->pdata[i], "llvm.");
    for (unsigned i = 0; rare && i < key->len; i++) {
        if (g_strv_contains((const char *const *)sets->all, key->pdata[i]))
            names_add(steering, key->pdata[i]);
    }
    names_add(key, symptom);
    names_add_strv(all, sets->all);
    names_add_all(all, key);
    feature_sets_clear(sets);
    *sets = (struct feature_sets){names_as_strv(all), NULL, names_as_strv(key),
                                  names_as_strv(steering)};
    sets->telling = g_strdupv(sets->key);
}

static struct feature_sets case_feature_sets(GBytes *source, const check_result *result) {
    // Only a module that has passed the verifier is safe to look into.
    g_autoptr(ir_case) parsed =
        result->stage > STAGE_VERIFY ? case_parse("case", source, NULL) : NULL;
    struct feature_sets sets = {0};
    bool rare = false;
    if (parsed) {
        sets.all = case_features(parsed->module, &result->config, ALL_FEATURES);
        sets.telling = names_as_strv(telling_features(parsed->module, &result->config, &rare));
        sets.key = names_as_strv(key_features(parsed->module, &result->config, &rare));
    } else {
        sets = (struct feature_sets){g_new0(char *, 1), g_new0(char *, 1), g_new0(char *, 1), NULL};
    }
    // A case that breaks a rule of the verifier fails for that alone.
    bool steers = rare && result->verdict != VERDICT_VERIFIER_MISMATCH;
    sets.steering = steers ? g_strdupv(sets.key) : g_new0(char *, 1);
    if (result->verdict == VERDICT_COMPILER_CRASH) { // Its stack says more than its types.
        g_strfreev(sets.key);
        sets.key = parsed && crashes_with_stock_phrase(result)
                       ? names_as_strv(telling_intrinsics(parsed->module))
                       : g_strdupv(sets.telling);
    }
    return sets;
}

struct feature_sets feature_sets_of(GBytes *source, const check_result *result) {
    struct feature_sets sets = case_feature_sets(source, result);
    if (result->example)
        add_violation_features(&sets, source, result->example);
    return sets;
}

void feature_sets_clear(struct feature_sets *sets) {
    g_clear_pointer(&sets->all, g_strfreev);
    g_clear_pointer(&sets->telling, g_strfreev);
    g_clear_pointer(&sets->key, g_strfreev);
    g_clear_pointer(&sets->steering, g_strfreev);
}

void id_from_text(char id[BUCKET_ID_SIZE], const char *text) {
    g_snprintf(id, BUCKET_ID_SIZE, "%012" PRIx64, (uint64_t)XXH3_64bits(text, strlen(text)) >> 16);
}

char *verdict_words(enum verdict verdict) {
    return g_strdelimit(g_strdup(verdict_name(verdict)), "-", ' ');
}

static const char *feature_words(const char *feature) {
    static const char *const words[][2] = {
        {"gc", "statepoint"},
        {"musttail", "musttail call"},
        {"tail", "tail call"},
        {"indirect-call", "indirect call"},
        {"many-arguments", "stack arguments"},
        {"large-result", "large result"},
        {"pass:" DEBUGIFY, "debug information"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_str_equal(feature, words[i][0]))
            return words[i][1];
    }
    return feature;
}

// Conventions first, as adjectives: "tailcc musttail call with byval, i128".
static void describe_features(GString *title, GStrv features) {
    g_autoptr(GPtrArray) rest = g_ptr_array_new_with_free_func(g_free);
    for (GStrv feature = features; *feature; feature++) {
        if (g_str_has_suffix(*feature, "cc"))
            g_string_append_printf(title, "%s ", *feature);
        else if (g_str_has_prefix(*feature, "option:"))
            g_ptr_array_add(rest, g_strconcat("-", *feature + strlen("option:"), NULL));
        else if (g_str_has_prefix(*feature, "feature:"))
            g_ptr_array_add(rest, g_strdup(*feature + strlen("feature:")));
        else
            g_ptr_array_insert(rest, g_str_has_suffix(*feature, "tail") ? 0 : -1,
                               g_strdup(feature_words(*feature)));
    }
    if (features[0] && !rest->len)
        g_string_append(title, "call");
    for (unsigned i = 0; i < MIN(rest->len, TITLE_FEATURES); i++) {
        const char *joint = i == 0 ? "" : i == 1 ? " with " : " + ";
        g_string_append_printf(title, "%s%s", joint, (const char *)rest->pdata[i]);
    }
}

static const char *without_llvm_prefix(const char *operation) {
    return operation + (g_str_has_prefix(operation, "llvm.") ? strlen("llvm.") : 0);
}

static GPtrArray *operation_set(GBytes *text) {
    g_auto(GStrv) operations = printed_operations(text);
    GPtrArray *set = g_ptr_array_new_with_free_func(g_free);
    names_add_strv(set, operations);
    return set;
}

// "instcombine keeps ninf on fabs: more poisonous"
static void describe_violation(GString *what, const finding *found) {
    static const char *const symptoms[] = {
        [VIOLATION_UNDEFINED] = "undefined behaviour",
        [VIOLATION_POISON] = "more poisonous",
        [VIOLATION_RESULT] = "wrong result",
        [VIOLATION_MEMORY] = "wrong memory",
        [VIOLATION_CALLS] = "wrong calls",
        [VIOLATION_ENDING] = "wrong ending",
        [VIOLATION_OUTPUT] = "wrong output",
    };
    const excess *extra = found->excess;
    g_string_append(what, *found->blame.pass ? found->blame.pass : "a pass");
    if (extra) {
        g_string_append_printf(what, " %s %s on %s", extra->is_new ? "puts" : "keeps", extra->name,
                               without_llvm_prefix(extra->holder));
    } else {
        g_autoptr(GPtrArray) operations = operation_set(found->source);
        for (unsigned i = 0; i < MIN(operations->len, TITLE_FEATURES); i++)
            g_string_append_printf(what, "%s%s", i ? " + " : " on ",
                                   without_llvm_prefix(operations->pdata[i]));
    }
    g_string_append_printf(what, ": %s", symptoms[found->result->example->violation]);
}

static void describe_failure(GString *what, const finding *found) {
    const check_result *result = found->result;
    if (result->verdict == VERDICT_VERIFIER_MISMATCH) {
        g_autofree char *rule = source_directive(found->source, "expect-verifier");
        g_string_printf(what, "should %s", rule ? rule : "");
    } else {
        describe_features(what, found->key_features);
    }
    const bool has_message = result->message && result->verdict != VERDICT_VERIFIER_MISMATCH;
    if (*found->blame.complaint) { // What a later pass makes of it is chance.
        g_string_append_printf(what, "%safter invalid IR, \"%s\"", what->len ? ", " : "",
                               found->blame.complaint);
    } else if (has_message && is_assertion(result->message)) {
        g_autofree char *summary = assertion_summary(result->message);
        g_string_append_printf(what, "%s%s", what->len ? ", " : "", summary);
    } else if (has_message) {
        g_autofree char *line = whole_message(result->message, result->reason);
        const char *quote = has_llvm_message(result) ? "\"" : "";
        g_string_append_printf(what, "%s%s%s%s", what->len ? ", " : "", quote, line, quote);
    }

    const char *pass = g_str_equal(found->blame.pass, ISEL_PASS) ? "x86 isel" : found->blame.pass;
    const char *where = *pass ? pass : blamed_stage_name(found->blame.stage);
    if (*pass || found->blame.stage != BLAME_UNKNOWN)
        g_string_append_printf(what, "%s%s", what->len ? ", " : "", where);
}

static char *title_of(const finding *found) {
    g_autoptr(GString) what = g_string_new(NULL);
    if (found->result->example)
        describe_violation(what, found);
    else
        describe_failure(what, found);
    g_autofree char *kind = verdict_words(found->result->verdict);
    g_autofree char *title = g_strconcat(
        kind, what->len ? ": " : "", what->str,
        found->stock == SCRIPT_BUG_GONE ? " (not reproduced by stock tools)" : "", NULL);
    return one_line(title);
}

char *outline_of(GBytes *source, const check_result *result) {
    struct feature_sets sets = feature_sets_of(source, result);
    const bool is_wrong_code = result->verdict == VERDICT_WRONG_CODE;
    const bool is_from_passes = failure_of(result).side == SIDE_MIDDLE_END;
    // A pass has many bugs, in operations too common to be key features.
    const bool needs_all = is_wrong_code && !result->example && (is_from_passes || !*sets.key);
    g_autofree char *features = g_strjoinv(",", needs_all ? sets.all : sets.key);
    feature_sets_clear(&sets);
    g_autofree char *signature = signature_of(source, result);
    return g_strconcat(signature, "|", features, "|", is_from_passes ? result->config.passes : "",
                       NULL);
}

void identify(finding *found) {
    if (found->result->example)
        found->excess = find_excess(found->source, found->result);
    struct feature_sets sets = feature_sets_of(found->source, found->result);
    found->features = g_steal_pointer(&sets.all);
    found->key_features = g_steal_pointer(&sets.key);
    feature_sets_clear(&sets);
    found->title = title_of(found);
}
