// Every mutator, however rare, does its work under the checks of tests/support/preconditions.h.
#include "mutators/engine/mutate.h"
#include "tests/support/testing.h"

enum { PARENTS = 60, LEAST_KEPT = 3 };

static uint64_t times_kept(unsigned mutator, GBytes **parents, uint64_t seed) {
    g_autofree double *scales = g_new(double, mutator_count());
    for (unsigned i = 0; i < mutator_count(); i++)
        scales[i] = i == mutator ? 1000 : 0.01;
    g_autofree struct mutator_tally *tallies = g_new0(struct mutator_tally, mutator_count());
    struct mutate_options options = mutate_defaults();
    options.verifier_cases = true;
    options.scales = scales;
    options.tallies = tallies;
    for (unsigned i = 0; i < 4 * PARENTS && tallies[mutator].kept < LEAST_KEPT; i++) {
        g_autoptr(mutation_parent) parent = mutation_parent_new(parents[i % PARENTS], NULL);
        assert_non_null(parent);
        g_bytes_unref(mutate_case(parent, parents[(i + 1) % PARENTS], seed + i, &options));
    }
    assert_int_equal(tallies[mutator].invalid, 0);
    return tallies[mutator].kept;
}

TEST(every_mutator_changes_some_case) {
    const uint64_t seed = test_seed();
    const struct mutate_options options = mutate_defaults();
    GBytes *parents[PARENTS];
    for (unsigned i = 0; i < PARENTS; i++)
        parents[i] = generate_case(seed + i, &options);
    g_autoptr(GString) idle = g_string_new(NULL);
    for (unsigned i = 0; i < mutator_count(); i++) {
        if (times_kept(i, parents, seed) == 0)
            g_string_append_printf(idle, " %s", mutator_name(i));
    }
    for (unsigned i = 0; i < PARENTS; i++)
        g_bytes_unref(parents[i]);
    assert_string_equal(idle->str, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_mutator_changes_some_case)};
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
