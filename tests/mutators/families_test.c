// What the statepoint, eh, vararg and abi mutators make, alone and together.
#include "ir/case/features.h"
#include "mutators/engine/mutate.h"
#include "mutators/engine/table.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/limitations/limitations.h"
#include "support/files.h"
#include "tests/support/testing.h"

enum { CASES = 100, MUTANTS = 4 };

#define CALL_FAMILIES                                                                              \
    (FAMILY_BIT(FAMILY_STATEPOINT) | FAMILY_BIT(FAMILY_EH) | FAMILY_BIT(FAMILY_VARARG) |           \
     FAMILY_BIT(FAMILY_ABI))

// The cases of one test, and what went into them.
typedef struct batch {
    struct mutate_options options;
    GPtrArray *features; // A GStrv for each case.
} batch;

static batch batch_for(unsigned families) {
    batch made = {mutate_defaults(), g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    made.options.families = families;
    made.options.tallies = g_new0(struct mutator_tally, mutator_count());
    return made;
}

static void batch_clear(batch *cases) {
    g_free(cases->options.tallies);
    g_ptr_array_unref(cases->features);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(batch, batch_clear)

// The case must verify, have a defined result and be supported. Returns the families that ran.
static unsigned admit(batch *cases, GBytes *text) {
    g_autofree char *copy = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_autoptr(ir_case) parsed = parse_valid(copy);
    g_autoptr(execution) run =
        interpret(parsed->module, &(struct run_options){.limits = CAMPAIGN_LIMITS});
    const char *fault = run->reason ? run->reason : module_limitation(parsed->module);
    if (fault || (fault = run_limitation(parsed->module)))
        fail_msg("%s in:\n%s", fault, copy);
    g_ptr_array_add(cases->features,
                    case_features(parsed->module, &parsed->header.config, ALL_FEATURES));
    return run->families;
}

static void breed(batch *cases, GBytes *text, uint64_t seed, unsigned count) {
    g_autoptr(mutation_parent) parent = mutation_parent_new(text, NULL);
    assert_non_null(parent);
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GBytes) mutant = mutate_case(parent, NULL, seed * count + i, &cases->options);
        if (mutant)
            admit(cases, mutant);
    }
}

// The cases that have all the features of a list that + separates.
static unsigned cases_with(const batch *cases, const char *combination) {
    g_auto(GStrv) wanted = g_strsplit(combination, "+", 0);
    unsigned count = 0;
    for (unsigned i = 0; i < cases->features->len; i++) {
        GStrv name = wanted;
        while (*name && g_strv_contains(cases->features->pdata[i], *name))
            name++;
        count += !*name;
    }
    return count;
}

// The engine undoes an invalid rewrite, so only the tallies show that there was one.
static void assert_no_rewrite_was_invalid(const batch *cases) {
    for (unsigned i = 0; i < mutator_count(); i++) {
        if (cases->options.tallies[i].invalid > 0)
            fail_msg("%s made a module that does not verify", mutator_name(i));
    }
}

static void assert_family_makes(enum family family, const char *combinations) {
    const uint64_t seed = test_seed();
    g_auto(batch) cases = batch_for(FAMILY_BIT(family));
    for (unsigned i = 0; i < CASES; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &cases.options);
        assert_true(admit(&cases, text) & FAMILY_BIT(family));
        breed(&cases, text, seed + i, MUTANTS);
    }
    assert_no_rewrite_was_invalid(&cases);
    g_auto(GStrv) list = g_strsplit(combinations, " ", 0);
    for (GStrv combination = list; *combination; combination++) {
        if (cases_with(&cases, *combination) == 0)
            fail_msg("no case has %s", *combination);
    }
}

TEST(statepoint_cases_take_both_routes) {
    assert_family_makes(FAMILY_STATEPOINT,
                        "relocate+phi derived-pointer gc-result relocate+pointer-vector deopt "
                        "gc-transition statepoint+dynamic-alloca statepoint+overaligned-alloca "
                        "pass:rewrite-statepoints-for-gc option:max-registers-for-gc-values");
}

TEST(eh_cases_have_every_kind_of_pad) {
    assert_family_makes(
        FAMILY_EH, "cleanup+resume catch filter llvm.eh.typeid.for invoke+phi "
                   "llvm.eh.unwind.init llvm.eh.dwarf.cfa llvm.eh.return.i64 "
                   "setjmp forced-unwind raised-exception rust_eh_personality inline-asm callbr");
}

TEST(vararg_cases_use_lists_in_every_way) {
    assert_family_makes(FAMILY_VARARG, "va_arg llvm.va_copy llvm.va_end vararg+musttail "
                                       "va_arg+win64cc vararg+i128 vararg+byval va_arg+double");
}

TEST(abi_cases_cover_conventions_and_attributes) {
    assert_family_makes(FAMILY_ABI,
                        "fastcc coldcc tailcc preserve_mostcc preserve_allcc preserve_nonecc "
                        "swiftcc swifttailcc win64cc x86_regcallcc ghccc byval sret signext "
                        "zeroext inreg swifterror tail musttail many-arguments indirect-call "
                        "llvm.type.test i128 wide-int odd-vector aggregate");
}

TEST(the_seeds_run_their_family_and_breed_mixtures) {
    const uint64_t seed = test_seed();
    g_auto(batch) cases = batch_for(CALL_FAMILIES);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (!(FAMILY_BIT(family) & CALL_FAMILIES))
            continue;
        g_autofree char *folder = g_build_filename("seeds", family_name(family), NULL);
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        collect_files(folder, source_has_ir_extension, paths);
        assert_true(paths->len > 0);
        for (unsigned i = 0; i < paths->len; i++) {
            g_autoptr(GBytes) text = source_read(paths->pdata[i], NULL);
            assert_true(admit(&cases, text) & FAMILY_BIT(family));
            breed(&cases, text, seed + i, 5 * MUTANTS);
        }
    }
    assert_no_rewrite_was_invalid(&cases);
    assert_true(cases_with(&cases, "gc+vararg") > 0);
}

TEST(the_families_meet_in_one_case) {
    const uint64_t seed = test_seed();
    g_auto(batch) cases = batch_for(CALL_FAMILIES);
    unsigned mixed = 0;
    for (unsigned i = 0; i < 4 * CASES; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &cases.options);
        mixed += __builtin_popcount(admit(&cases, text) & MIXED_FAMILIES) >= 3;
    }
    assert_in_range(mixed, 4 * CASES / 10, 4 * CASES);
    assert_no_rewrite_was_invalid(&cases);
    assert_true(cases_with(&cases, "invoked-statepoint+token-pad+vararg+phi") > 0);
    for (unsigned i = 0; i < mutator_count(); i++) {
        const bool is_of_calls = !(mutator_row(i)->families & ~CALL_FAMILIES);
        if (is_of_calls && cases.options.tallies[i].kept == 0)
            fail_msg("nothing of %s was kept", mutator_name(i));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statepoint_cases_take_both_routes),
        cmocka_unit_test(eh_cases_have_every_kind_of_pad),
        cmocka_unit_test(vararg_cases_use_lists_in_every_way),
        cmocka_unit_test(abi_cases_cover_conventions_and_attributes),
        cmocka_unit_test(the_seeds_run_their_family_and_breed_mixtures),
        cmocka_unit_test(the_families_meet_in_one_case),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
