#include "mutators/core/preferences.h"
#include "mutators/engine/mutate.h"
#include "mutators/engine/optimized.h"
#include "oracles/check/check.h"
#include "tests/support/testing.h"

enum { ROUNDS = 6000, SAMPLES = 4000, ORDINARY_COST = 10000 };

// Answer `paying` finds ten times the blocks of the others.
static void train(struct preferences *learned, struct rng *rng, unsigned paying) {
    for (unsigned i = 0; i < ROUNDS; i++) {
        unsigned answer = learned_index(learned, rng, "question", NULL, 4);
        preferences_credit(learned, answer == paying ? 40 : 4, ORDINARY_COST);
    }
}

static unsigned percent_of(struct preferences *learned, struct rng *rng, unsigned answer) {
    unsigned count = 0;
    for (unsigned i = 0; i < SAMPLES; i++)
        count += learned_index(learned, rng, "question", NULL, 4) == answer;
    preferences_discard(learned);
    return count * 100 / SAMPLES;
}

TEST(choices_follow_what_has_lately_paid_and_none_dies_out) {
    g_autofree struct preferences *learned = g_new0(struct preferences, 1);
    struct rng rng = {test_seed()};
    assert_in_range(percent_of(learned, &rng, 0), 20, 30);
    for (unsigned paying = 0; paying < 2; paying++) {
        train(learned, &rng, paying);
        assert_in_range(percent_of(learned, &rng, paying), 45, 85);
        assert_in_range(percent_of(learned, &rng, 1 - paying), 4, 21);
    }
}

TEST(a_costly_choice_must_find_more) {
    g_autofree struct preferences *learned = g_new0(struct preferences, 1);
    for (unsigned i = 0; i < ROUNDS; i++) {
        preferences_note(learned, i % 2 ? "slow" : "quick");
        preferences_credit(learned, 10, i % 2 ? 4 * ORDINARY_COST : ORDINARY_COST);
    }
    assert_true(preference_for(learned, "quick") > 2);
    assert_true(preference_for(learned, "slow") < 0.6);
    assert_true(preference_for(learned, "never made") == 1);
}

TEST(a_discarded_choice_earns_nothing) {
    g_autofree struct preferences *learned = g_new0(struct preferences, 1);
    preferences_credit(learned, 0, ORDINARY_COST);
    preferences_note(learned, "discarded");
    preferences_discard(learned);
    preferences_note(learned, "tried");
    preferences_credit(learned, 300, ORDINARY_COST);
    assert_true(preference_for(learned, "discarded") == 1);
    assert_true(preference_for(learned, "tried") > 1);
}

TEST(never_and_always_stay_so_in_a_full_table) {
    g_autofree struct preferences *learned = g_new0(struct preferences, 1);
    struct rng rng = {test_seed()};
    for (unsigned i = 0; i < 2 * CHOICE_SLOTS; i++) {
        g_autofree char *name = g_strdup_printf("choice %u", i);
        assert_false(learned_chance(learned, &rng, name, 0));
        assert_true(learned_chance(learned, &rng, name, 100));
        assert_int_equal(learned_index(learned, &rng, name, (const unsigned[]){0, 1, 0}, 3), 1);
        preferences_credit(learned, i % 50, ORDINARY_COST);
    }
}

static GBytes *optimized_under(const char *passes) {
    char *text =
        g_strconcat("; config: cpu=core2 passes=", passes,
                    "\ndefine i32 @main() {\n  %sum = add i32 2, 3\n  ret i32 %sum\n}\n", NULL);
    g_autoptr(GBytes) source = g_bytes_new_take(text, strlen(text));
    return optimized_case(source);
}

TEST(an_optimized_parent_is_a_case_with_the_same_configuration) {
    assert_null(optimized_under("none"));
    g_autoptr(GBytes) parent = optimized_under("instsimplify");
    assert_non_null(
        g_strstr_len(g_bytes_get_data(parent, NULL), g_bytes_get_size(parent), "ret i32 5"));
    struct check_options options = check_defaults();
    g_autoptr(check_result) result = check_source("parent", parent, &options);
    assert_int_equal(result->verdict, VERDICT_AGREE);
    assert_string_equal(result->config.cpu, "core2");
}

TEST(a_case_that_is_configured_again_keeps_its_program) {
    uint64_t seed = test_seed();
    struct mutate_options options = mutate_defaults();
    unsigned changed = 0;
    for (unsigned i = 0; i < 10; i++) {
        g_autoptr(GBytes) first = generate_case(seed + i, &options);
        g_autoptr(GBytes) second = reconfigure_case(first, seed + i, &options);
        g_autoptr(ir_case) before = case_parse("first", first, NULL);
        g_autoptr(ir_case) after = case_parse("second", second, NULL);
        g_autofree char *old_line = config_format(&before->header.config);
        g_autofree char *new_line = config_format(&after->header.config);
        changed += !g_str_equal(old_line, new_line);
        assert_int_equal(module_instruction_count(before->module),
                         module_instruction_count(after->module));
    }
    assert_in_range(changed, 8, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(choices_follow_what_has_lately_paid_and_none_dies_out),
        cmocka_unit_test(a_costly_choice_must_find_more),
        cmocka_unit_test(a_discarded_choice_earns_nothing),
        cmocka_unit_test(never_and_always_stay_so_in_a_full_table),
        cmocka_unit_test(an_optimized_parent_is_a_case_with_the_same_configuration),
        cmocka_unit_test(a_case_that_is_configured_again_keeps_its_program),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
