// Every rule that break-rule knows is refused for its own reason, and its twin is accepted.
#include "mutators/engine/engine.h"
#include "mutators/engine/mutate.h"
#include "mutators/verifier/rules.h"
#include "support/child.h"
#include "support/words.h"
#include "tests/support/testing.h"

enum { PARENTS = 24, CASES_PER_PARENT = 20 };

#define UNPARSED "it does not parse: "

// The verifier can die on these, or while it words its refusal, in stock opt too.
#define FATAL_RULES "statepoint-elementtype relocate-index relocate-token"

// A pattern for the verifier's message.
static const struct {
    const char *rule, *messages;
} REASONS[] = {
    {"intrinsic-argument-count", "(?i)intrinsic|not defined with variable arguments"},
    {"intrinsic-argument-type", "(?i)intrinsic"},
    {"intrinsic-result-type", "(?i)intrinsic"},
    {"intrinsic-address", "address of an intrinsic|Invalid user of intrinsic"},
    {"immarg", "immarg"},
    {"relocate-index", "index out of bounds"},
    {"relocate-token", "incorrectly tied"},
    {"gc-result-token", "must be from a statepoint"},
    {"gc-result-type", "does not match wrapped callee"},
    {"statepoint-argument-count", "mismatch in number of call args"},
    {"statepoint-argument-type", "does not match wrapped function type"},
    {"statepoint-flags", "unknown flag"},
    {"statepoint-elementtype", "elementtype"},
    {"statepoint-memory", "must read and write all memory"},
    {"pad-first", "does not have an exception handling|not the first non-PHI"},
    {"pad-edges", "only by the unwind edge"},
    {"unwind-to-pad", "does not have an exception handling"},
    {"pad-clauses", "at least one clause"},
    {"personality", "personality"},
    {"phi-missing-entry", "one entry for each predecessor"},
    {"phi-foreign-entry", "one entry for each predecessor"},
    {"phi-conflicting-entries", "multiple entries for the same"},
    {"phi-first", "not grouped at top"},
    {"dominance-in-block", "does not dominate"},
    {"dominance-across-blocks", "does not dominate"},
    {"dominance-of-invoke", "does not dominate"},
    {"self-reference", "reference their own value"},
    {"entry-predecessor", "must not have predecessors"},
    {"musttail-convention", "mismatched calling conv"},
    {"musttail-prototype", "mismatched parameter counts"},
    {"musttail-attributes", "mismatched ABI"},
    {"musttail-return", "must precede a ret"},
    {"varargs-convention", "does not support varargs"},
};

static const char *reason_for(const char *rule) {
    for (size_t i = 0; i < G_N_ELEMENTS(REASONS); i++) {
        if (g_str_equal(REASONS[i].rule, rule))
            return REASONS[i].messages;
    }
    fail_msg("no message is listed for %s", rule);
    return NULL;
}

static GBytes *verifier_case_of(const ir_case *parent, const struct version *version, uint64_t seed,
                                unsigned families) {
    struct rng rng = {seed};
    struct mutate_options options = mutate_defaults();
    options.families = families;
    struct engine engine;
    engine_start(&engine, parent, version, &rng, &options);
    GBytes *text =
        engine_step(&engine, ALL_FAMILIES, TESTS_VERIFIER) ? engine_finish(&engine) : NULL;
    engine_clear(&engine);
    return text;
}

static void report_verification(void *text, GString *reply) {
    g_autoptr(GError) error = NULL;
    g_autoptr(ir_case) parsed = case_parse("case", text, &error);
    if (!parsed || !module_verify(parsed->module, &error))
        g_string_printf(reply, "%s%s", parsed ? "" : UNPARSED, error->message);
}

static bool is_as_expected(const struct case_header *header, const struct child_result *child) {
    const char *message = child->reply->str;
    if (header->expectation == EXPECT_ACCEPT)
        return child->finished && !*message;
    if (!child->finished)
        return word_is_among(header->rule, FATAL_RULES);
    return !g_str_has_prefix(message, UNPARSED) &&
           g_regex_match_simple(reason_for(header->rule), message, 0, 0);
}

static void judge(GBytes *text, GHashTable *broken, unsigned *twins) {
    struct case_header header;
    assert_true(source_header("case", text, &header, NULL));
    struct child_result child = child_run(report_verification, text, 60);
    if (!is_as_expected(&header, &child)) {
        g_printerr("%.*s", (int)g_bytes_get_size(text), (const char *)g_bytes_get_data(text, NULL));
        fail_msg("%s: %s", header.rule, child.finished ? child.reply->str : "the verifier dies");
    }
    child_result_clear(&child);
    if (header.expectation == EXPECT_ACCEPT)
        ++*twins;
    else
        g_hash_table_add(broken, g_strdup(header.rule));
}

TEST(each_rule_is_refused_for_its_reason_and_twins_verify) {
    const uint64_t seed = test_seed();
    const struct mutate_options options = mutate_defaults();
    g_autoptr(GHashTable) broken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned twins = 0;
    for (uint64_t i = 0; i < PARENTS; i++) {
        g_autoptr(GBytes) source = generate_case(seed + i, &options);
        g_autoptr(ir_case) parent = case_parse("parent", source, NULL);
        struct version version = version_of(LLVMCloneModule(parent->module));
        for (uint64_t j = 0; j < CASES_PER_PARENT; j++) {
            g_autoptr(GBytes) text =
                verifier_case_of(parent, &version, (seed + i) * CASES_PER_PARENT + j, ALL_FAMILIES);
            if (text)
                judge(text, broken, &twins);
        }
        version_clear(&version);
    }
    assert_true(twins > 0);
    for (unsigned i = 0; i < verifier_rule_count(); i++) {
        if (!g_hash_table_contains(broken, verifier_rule(i)->name))
            fail_msg("no case broke %s", verifier_rule(i)->name);
    }
}

TEST(rules_keep_to_the_families_that_were_asked_for) {
    struct mutate_options options = mutate_defaults();
    options.families = FAMILY_BIT(FAMILY_ARITH);
    const uint64_t seed = test_seed();
    g_autoptr(GBytes) source = generate_case(seed, &options);
    g_autoptr(ir_case) parent = case_parse("parent", source, NULL);
    struct version version = version_of(LLVMCloneModule(parent->module));
    unsigned made = 0;
    for (uint64_t i = 0; i < 100; i++) {
        g_autoptr(GBytes) text = verifier_case_of(parent, &version, seed + i, options.families);
        g_autofree char *rule = text ? source_directive(text, "expect-verifier") : NULL;
        made += rule != NULL;
        if (rule && g_regex_match_simple("statepoint|relocate|pad", rule, 0, 0))
            fail_msg("arith alone gives %s", rule);
    }
    version_clear(&version);
    assert_true(made > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_is_refused_for_its_reason_and_twins_verify),
        cmocka_unit_test(rules_keep_to_the_families_that_were_asked_for),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
