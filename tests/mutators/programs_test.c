// Properties of every generated and mutated program.
#include "ir/case/features.h"
#include "mutators/engine/mutate.h"
#include "oracles/check/check.h"
#include "support/files.h"
#include "tests/support/testing.h"

#include <string.h>

enum { CASES = 150, MUTANTS = 5 };

#define GENERAL (FAMILY_BIT(FAMILY_ARITH) | FAMILY_BIT(FAMILY_PHI))

static struct mutate_options options_for(unsigned families) {
    struct mutate_options options = mutate_defaults();
    options.families = families;
    return options;
}

static ir_case *parse_bytes(GBytes *text) {
    g_autofree char *copy = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    return parse_valid(copy);
}

// Returns the families that ran.
static unsigned assert_defined(GBytes *text) {
    g_autoptr(ir_case) parsed = parse_bytes(text);
    g_autoptr(execution) run =
        interpret(parsed->module, &(struct run_options){.limits = CAMPAIGN_LIMITS});
    if (run->verdict != VERDICT_AGREE)
        fail_msg("%s in:\n%.*s", run->reason, (int)g_bytes_get_size(text),
                 (const char *)g_bytes_get_data(text, NULL));
    return run->families;
}

static bool has_feature(GBytes *text, const char *feature) {
    g_autoptr(ir_case) parsed = parse_bytes(text);
    g_auto(GStrv) features = case_features(parsed->module, &parsed->header.config, ALL_FEATURES);
    return g_strv_contains((const char *const *)features, feature);
}

static void breed(GBytes *text, GBytes *donor, uint64_t seed,
                  const struct mutate_options *options) {
    g_autoptr(mutation_parent) parent = mutation_parent_new(text, NULL);
    assert_non_null(parent);
    for (unsigned i = 0; i < MUTANTS; i++) {
        g_autoptr(GBytes) mutant = mutate_case(parent, donor, seed * MUTANTS + i, options);
        if (mutant)
            assert_defined(mutant);
    }
}

// The engine undoes an invalid rewrite, so only the tallies show that there was one.
TEST(programs_are_defined_and_no_rewrite_is_invalid) {
    static const char *const expected[] = {
        "add-expression",  "access-memory",     "add-parallel-lanes",
        "add-flags",       "add-promise",       "add-branch",
        "add-loop",        "add-array-loop",    "add-switch",
        "add-tangle",      "add-state-machine", "add-guard",
        "add-edge",        "change-phis",       "splice-expression",
        "splice-function", "choose-passes",     NULL};
    uint64_t seed = test_seed();
    struct mutate_options options = options_for(GENERAL);
    g_autofree struct mutator_tally *tallies = g_new0(struct mutator_tally, mutator_count());
    options.tallies = tallies;
    g_autoptr(GBytes) donor = generate_case(seed, &options);
    for (unsigned i = 1; i <= CASES; i++) {
        GBytes *text = generate_case(seed + i, &options);
        assert_defined(text);
        breed(text, donor, seed + i, &options);
        g_bytes_unref(donor);
        donor = text;
    }
    unsigned found = 0;
    for (unsigned i = 0; i < mutator_count(); i++) {
        bool is_expected = g_strv_contains(expected, mutator_name(i));
        found += is_expected;
        if (tallies[i].invalid > 0 || (is_expected && tallies[i].kept == 0))
            fail_msg("%s: %d kept, %d invalid", mutator_name(i), (int)tallies[i].kept,
                     (int)tallies[i].invalid);
    }
    assert_int_equal(found, g_strv_length((GStrv)expected));
}

TEST(a_case_runs_its_family) {
    uint64_t seed = test_seed();
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct mutate_options options = options_for(FAMILY_BIT(family));
        for (unsigned i = 0; i < 10; i++) {
            g_autoptr(GBytes) text = generate_case(seed + i, &options);
            assert_true(assert_defined(text) & FAMILY_BIT(family));
        }
    }
}

TEST(a_seed_fixes_the_mutant) {
    uint64_t seed = test_seed();
    struct mutate_options options = options_for(GENERAL);
    g_autoptr(GBytes) text = generate_case(seed, &options);
    g_autoptr(GBytes) donor = generate_case(seed + 1, &options);
    g_autoptr(mutation_parent) used = mutation_parent_new(text, NULL);
    for (unsigned i = 0; i < 40; i++) {
        g_autoptr(mutation_parent) fresh = mutation_parent_new(text, NULL);
        g_autoptr(GBytes) first = mutate_case(used, donor, seed + i, &options);
        g_autoptr(GBytes) second = mutate_case(fresh, donor, seed + i, &options);
        assert_true(first ? second && g_bytes_equal(first, second) : !second);
        assert_false(first && g_bytes_equal(first, text));
    }
}

TEST(the_seeds_are_defined_and_breed) {
    uint64_t seed = test_seed();
    struct mutate_options options = options_for(GENERAL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files("seeds/arith", source_has_ir_extension, paths);
    collect_files("seeds/phi", source_has_ir_extension, paths);
    assert_true(paths->len > 0);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) text = source_read(paths->pdata[i], NULL);
        assert_defined(text);
        breed(text, text, seed + i, &options);
    }
}

TEST(an_avoided_feature_is_not_made) {
    static const char *const features[] = {"switch", NULL};
    uint64_t seed = test_seed();
    struct mutate_options plain = options_for(FAMILY_BIT(FAMILY_PHI)), steered = plain;
    steered.avoidances = &(struct avoidance){features, 0};
    steered.avoidance_count = 1;
    unsigned usual = 0;
    for (unsigned i = 0; i < 40; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &plain);
        g_autoptr(GBytes) other = generate_case(seed + i, &steered);
        usual += has_feature(text, "switch");
        assert_false(has_feature(other, "switch"));
    }
    assert_true(usual > 0);
}

TEST(a_parent_with_an_avoided_feature_has_no_mutants) {
    static const char *const features[] = {"udiv", NULL};
    g_autoptr(GBytes) text =
        text_bytes("define i32 @main() {\n  %q = udiv i32 9, 2\n  ret i32 %q\n}");
    g_autoptr(mutation_parent) parent = mutation_parent_new(text, NULL);
    uint64_t seed = test_seed();
    struct mutate_options plain = mutate_defaults(), steered = plain;
    steered.avoidances = &(struct avoidance){features, 0};
    steered.avoidance_count = 1;
    unsigned usual = 0;
    for (unsigned i = 0; i < 10; i++) {
        g_autoptr(GBytes) mutant = mutate_case(parent, NULL, seed + i, &plain);
        usual += mutant != NULL;
        assert_null(mutate_case(parent, NULL, seed + i, &steered));
    }
    assert_true(usual > 0);
}

TEST(a_parent_must_be_a_case) {
    static const char *const texts[] = {"not IR", "define void @f() {\n ret void\n}"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GBytes) text = text_bytes(texts[i]);
        g_autoptr(GError) error = NULL;
        assert_null(mutation_parent_new(text, &error));
        assert_non_null(error);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_defined_and_no_rewrite_is_invalid),
        cmocka_unit_test(a_case_runs_its_family),
        cmocka_unit_test(a_seed_fixes_the_mutant),
        cmocka_unit_test(the_seeds_are_defined_and_breed),
        cmocka_unit_test(an_avoided_feature_is_not_made),
        cmocka_unit_test(a_parent_with_an_avoided_feature_has_no_mutants),
        cmocka_unit_test(a_parent_must_be_a_case),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
