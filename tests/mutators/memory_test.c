// The mutators of mutators/memory/.
#include "mutators/engine/mutate.h"
#include "tests/support/testing.h"

enum { CASES = 150, FAVOUR = 20 };

static const char *const names[] = {"add-objects",     "revisit-objects", "call-library",
                                    "call-math",       "add-table",       "add-global-state",
                                    "add-constructor", "add-twin",        NULL};

// The engine undoes a rewrite that reads unwritten bytes or leaves an object, so a mistake in a
// memory model shows only in the tallies.
static void assert_mostly_kept(unsigned families) {
    uint64_t seed = test_seed();
    g_autofree struct mutator_tally *tallies = g_new0(struct mutator_tally, mutator_count());
    g_autofree double *scales = g_new(double, mutator_count());
    for (unsigned i = 0; i < mutator_count(); i++)
        scales[i] = g_strv_contains(names, mutator_name(i)) ? FAVOUR : 1;
    struct mutate_options options = mutate_defaults();
    options.families = families;
    options.tallies = tallies;
    options.scales = scales;
    for (unsigned i = 0; i < CASES; i++)
        g_bytes_unref(generate_case(seed + i, &options));

    unsigned found = 0;
    uint64_t kept = 0, undefined = 0;
    for (unsigned i = 0; i < mutator_count(); i++) {
        if (!g_strv_contains(names, mutator_name(i)))
            continue;
        found++;
        if (tallies[i].invalid > 0)
            fail_msg("%s: %d invalid", mutator_name(i), (int)tallies[i].invalid);
        kept += tallies[i].kept;
        undefined += tallies[i].undefined;
    }
    assert_int_equal(found, g_strv_length((GStrv)names));
    if (kept < CASES / 2 || undefined * 4 > kept)
        fail_msg("%d kept, %d undefined", (int)kept, (int)undefined);
}

TEST(rewrites_verify_and_are_mostly_defined) {
    assert_mostly_kept(FAMILY_BIT(FAMILY_ARITH));
}

TEST(so_they_are_among_the_other_families) {
    assert_mostly_kept(mutate_defaults().families);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewrites_verify_and_are_mostly_defined),
        cmocka_unit_test(so_they_are_among_the_other_families),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
