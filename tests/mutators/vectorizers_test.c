// A loop or a tree of lanes that its vectorizer gives up on tests nothing, and no verdict shows
// that.
#include "mutators/engine/mutate.h"
#include "oracles/check/check.h"
#include "tests/support/testing.h"

#include <string.h>

enum { CASES = 60, FEW_INSTRUCTIONS = 50, FAVOUR = 1000 };

static unsigned count_of(const char *needle, GBytes *text) {
    g_autofree char *copy = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    unsigned count = 0;
    for (const char *at = copy; (at = strstr(at, needle)); at++)
        count++;
    return count;
}

// In how many small cases of one mutator the passes add vector types.
static unsigned vectorized_cases(const char *mutator, enum family family, const char *config_line) {
    g_autofree double *scales = g_new(double, mutator_count());
    for (unsigned i = 0; i < mutator_count(); i++)
        scales[i] = g_str_equal(mutator_name(i), mutator) ? FAVOUR : 1;
    struct mutate_options options = {
        .families = FAMILY_BIT(family), .max_instructions = FEW_INSTRUCTIONS, .scales = scales};
    struct config config = config_default();
    assert_true(config_parse(&config, config_line, NULL));
    struct check_options check = check_defaults();
    check.config = &config;
    check.last_stage = STAGE_OPTIMIZE;
    check.keep_optimized = true;

    uint64_t seed = test_seed();
    unsigned count = 0;
    for (unsigned i = 0; i < CASES; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &options);
        g_autoptr(check_result) result = check_source(mutator, text, &check);
        count += result->optimized && count_of(" <", result->optimized) > count_of(" <", text);
    }
    return count;
}

TEST(many_array_loops_are_vectorized) {
    const char *config = "passes=loop-vectorize cpu=haswell flags=-force-vector-width=4";
    assert_in_range(vectorized_cases("add-array-loop", FAMILY_PHI, config), CASES / 6, CASES);
}

TEST(many_trees_of_lanes_are_vectorized) {
    const char *config = "passes=slp-vectorizer cpu=haswell flags=-slp-threshold=-20";
    assert_in_range(vectorized_cases("add-parallel-lanes", FAMILY_ARITH, config), CASES / 3, CASES);
}

TEST(another_pass_adds_no_vectors) {
    assert_int_equal(vectorized_cases("add-array-loop", FAMILY_PHI, "passes=adce"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_array_loops_are_vectorized),
        cmocka_unit_test(many_trees_of_lanes_are_vectorized),
        cmocka_unit_test(another_pass_adds_no_vectors),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
