// Identity by cause, on an LLVM in which three of InstCombine's safety checks always say yes.
#include "tests/support/preconditions.h"
#include "tests/support/testing.h"

#include "harness/code/naming.h"
#include "harness/report/known.h"
#include "harness/report/known_causes.h"
#include "harness/triage/catalog.h"
#include "harness/triage/cure/probe.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/recognition.h"
#include "ir/libllvm/library.h"
#include "support/paths.h"

#include <dlfcn.h>
#include <sys/mman.h>

#define CONFIG "; config: passes=instcombine codegen=O2\n"

static const char remainder_case[] = CONFIG "define i8 @f(i8 %x, i8 %y) {\n"
                                            "  %r = urem i8 %x, %y\n"
                                            "  ret i8 %r\n"
                                            "}\n";
static const char vector_remainder[] = CONFIG "define <2 x i32> @f(<2 x i32> %x, <2 x i32> %y) {\n"
                                              "  %sum = add <2 x i32> %x, <i32 5, i32 9>\n"
                                              "  %r = urem <2 x i32> %sum, %y\n"
                                              "  ret <2 x i32> %r\n"
                                              "}\n";
static const char logical_and[] = CONFIG "define i1 @f(i1 %a, i1 %b) {\n"
                                         "  %r = select i1 %a, i1 %b, i1 false\n"
                                         "  ret i1 %r\n"
                                         "}\n";
static const char wrong_program[] = CONFIG "@g = global i32 -12\n"
                                           "define i32 @main() {\n"
                                           "  %x = load i32, ptr @g\n"
                                           "  %real = uitofp i32 %x to double\n"
                                           "  %bits = bitcast double %real to i64\n"
                                           "  %sign = lshr i64 %bits, 56\n"
                                           "  %status = trunc i64 %sign to i32\n"
                                           "  ret i32 %status\n"
                                           "}\n";
static const char sound_case[] = CONFIG "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";

static char *scratch, *campaign;

static void make_true(const char *prefix) {
    static const uint8_t return_true[] = {0xb8, 1, 0, 0, 0, 0xc3};
    const struct image *image = loaded_image();
    for (unsigned i = 0; i < image->segments->len; i++) {
        g_autoptr(GArray) symbols =
            segment_symbols(&g_array_index(image->segments, struct code_segment, i));
        for (unsigned j = 0; j < symbols->len; j++) {
            const struct image_symbol symbol = g_array_index(symbols, struct image_symbol, j);
            if (!g_str_has_prefix(symbol.name, prefix))
                continue;
            uint8_t *code = image_code(image, symbol.offset);
            mprotect(code - (uintptr_t)code % 4096, 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
            memcpy(code, return_true, sizeof return_true);
        }
    }
}

static void record(const char *text) {
    g_autoptr(GBytes) source = text_bytes(text);
    const struct check_options options = check_defaults();
    g_autoptr(check_result) result = check_source("case", source, &options);
    assert_int_equal(result->verdict, VERDICT_WRONG_CODE);
    assert_true(buckets_record(campaign, source, result, NULL, NULL));
}

static void note_progress(G_GNUC_UNUSED const struct reduce_progress *progress, void *reduced) {
    *(bool *)reduced = true;
}

// Returns whether anything was reduced.
static bool drain(void) {
    bool reduced = false;
    struct reduce_options options = reduce_defaults();
    options.on_progress = note_progress;
    options.context = &reduced;
    for (unsigned steps = 0; buckets_triage_next(campaign, &options, true, NULL) == TRIAGE_WORKED;)
        assert_true(++steps < 10);
    return reduced;
}

// The standings of the campaign's buckets, in order, against one file. `nearest` is that of the
// last.
static char *standings(const char *name, const char *text, char **nearest) {
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    assert_true(write_file(path, text, -1, NULL));
    g_autoptr(known_bugs) bugs = known_bugs_read((char *[]){path, NULL}, NULL);
    g_autoptr(GPtrArray) buckets = buckets_list(campaign);
    assert_true(recognise_known(bugs, campaign, buckets, NULL, NULL));
    GString *all = g_string_new(NULL);
    for (unsigned is_poison = 0; is_poison <= 1; is_poison++) {
        for (unsigned i = 0; i < buckets->len; i++) {
            const bucket *listed = buckets->pdata[i];
            if (names_contain(listed->entry.smallest.features, "urem") == is_poison)
                continue;
            g_string_append_printf(all, "%s;",
                                   standing_name(bucket_standing(listed, bugs->ids), false));
            if (nearest)
                set_text(nearest, listed->nearest_known);
        }
    }
    return g_string_free(all, false);
}

static void assert_standings(const char *name, const char *text, const char *wanted) {
    g_autofree char *found = standings(name, text, NULL);
    assert_string_equal(found, wanted);
}

TEST(a_finding_that_waits_is_known_only_if_it_is_recognised) {
    record(remainder_case);
    assert_standings("known.ll", vector_remainder, "known;");
    assert_standings("known.ll", logical_and, "not yet reduced;");
    assert_true(standing_fails_job(STANDING_UNREDUCED));
}

TEST(a_known_cause_is_counted_without_reducing) {
    assert_true(drain());
    record(vector_remainder);
    assert_false(drain());
    g_autoptr(GPtrArray) buckets = buckets_list(campaign);
    assert_int_equal(buckets->len, 1);
    const bucket *filed = buckets->pdata[0];
    assert_int_equal(entry_count(&filed->entry), 2);
    assert_true(names_contain(filed->culprits, "llvm::InstCombinerImpl::visitURem"));
    g_autofree char *report =
        g_build_filename(campaign, "findings", filed->entry.id, "report.md", NULL);
    assert_false(file_lacks(report, "`llvm::InstCombinerImpl::visitURem`"));
}

TEST(another_fault_of_the_same_pass_gets_another_bucket) {
    record(logical_and);
    assert_true(drain());
    g_autoptr(GPtrArray) buckets = buckets_list(campaign);
    assert_int_equal(buckets->len, 2);
}

TEST(a_reproducer_excuses_its_own_cause_alone) {
    g_autofree char *nearest = NULL;
    g_autofree char *found = standings("known.ll", vector_remainder, &nearest);
    assert_string_equal(found, "known;not listed;");
    assert_true(g_str_has_suffix(nearest, "/known.ll"));
    assert_standings("known.ll", sound_case, "not listed;not listed;");

    g_autofree char *regressed =
        g_strdup_printf("; llvm-%u: agree\n%s", llvm_major(), vector_remainder);
    assert_standings("known.ll", regressed, "not listed;not listed;");
}

// As one from an older diverge has none.
TEST(a_bucket_without_a_diagnosis_still_takes_its_findings) {
    g_autoptr(store) findings = store_open(campaign);
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    for (unsigned i = 0; i < buckets->len; i++) {
        diagnosis_copy(&((bucket *)buckets->pdata[i])->diagnosis, NULL);
        assert_true(store_save_bucket(findings, buckets->pdata[i], NULL));
    }
    record(vector_remainder);
    drain();
    g_autoptr(GPtrArray) after = buckets_list(campaign);
    assert_int_equal(after->len, 2);
}

static GArray *cures_of(const char *text, enum verdict optimized) {
    g_autoptr(GBytes) source = text_bytes(text);
    struct reduce_options options = reduce_defaults();
    options.check.interpret_optimized = true;
    g_autoptr(check_result) result = check_source("case", source, &options.check);
    assert_int_equal(result->optimized_verdict, optimized);
    g_autoptr(specimen) subject = specimen_of(source, result, &options);
    specimen_diagnose(subject);
    return g_array_copy(subject->diagnosis.cures);
}

TEST(wrong_code_from_an_undefined_main_has_cures) {
    g_autoptr(GArray) cures = cures_of(wrong_program, VERDICT_UNDEFINED);
    assert_true(cures->len > 0);
}

TEST(a_kept_child_finds_the_same_cures_and_stays_as_it_was) {
    g_autoptr(GArray) fresh = cures_of(remainder_case, VERDICT_UNSUPPORTED);
    assert_true(fresh->len > 0);
    probe_keep_child();
    for (unsigned round = 0; round < 2; round++) {
        g_autoptr(GArray) kept = cures_of(remainder_case, VERDICT_UNSUPPORTED);
        assert_true(kept->len > 0);
        assert_int_equal(branch_number(g_array_index(kept, struct branch, 0)),
                         branch_number(g_array_index(fresh, struct branch, 0)));
    }
    check_release_child();
}

// As if no cure had been found, and `pass` were blamed.
static specimen *without_cures(const char *text, const GArray *marks, const char *pass) {
    g_autoptr(GBytes) source = text_bytes(text);
    const struct reduce_options options = reduce_defaults();
    specimen *subject = specimen_of(source, NULL, &options);
    assert_true(specimen_examine(subject));
    subject->diagnosis.basis = CAUSE_BY_OUTLINE;
    g_array_append_vals(subject->diagnosis.marks, marks->data, 1);
    set_text(&subject->diagnosis.outline, text);
    g_ptr_array_set_size(subject->diagnosis.features, 0);
    names_add(subject->diagnosis.features, pass);
    return subject;
}

TEST(without_cures_the_same_branches_join_only_findings_of_one_pass) {
    g_autoptr(GArray) marks = cures_of(remainder_case, VERDICT_UNSUPPORTED);
    GPtrArray *specimens = specimens_new();
    g_ptr_array_add(specimens, without_cures(remainder_case, marks, "pass:one"));
    g_autoptr(catalog) known = catalog_new(specimens);
    g_autoptr(specimen) same = without_cures(vector_remainder, marks, "pass:one");
    g_autoptr(specimen) other = without_cures(vector_remainder, marks, "pass:other");
    assert_non_null(catalog_match(known, same));
    assert_null(catalog_match(known, other));
}

TEST(debug_information_gives_the_line) {
    g_autofree char *tool = g_find_program_in_path("addr2line");
    Dl_info own;
    if (!tool || !dladdr((void *)drain, &own))
        skip();
    g_autofree char *path = own_executable();
    const struct llvm_object object = {path, (uintptr_t)own.dli_fbase, .is_plugin = true};
    struct image image = {g_array_new(false, false, sizeof(struct code_segment)),
                          g_array_new(false, false, sizeof(struct code_range)), 1};
    const struct code_segment segment = {&object, (uint8_t *)note_progress, {0, 1}};
    g_array_append_val(image.segments, segment);
    g_autoptr(GArray) offsets = g_array_set_size(g_array_new(false, true, sizeof(uint32_t)), 1);
    g_autoptr(GArray) names = name_code(&image, offsets);
    const struct code_name *name = &g_array_index(names, struct code_name, 0);
    assert_string_equal(name->function, "note_progress");
    assert_true(g_regex_match_simple("^cause_test\\.c:\\d+$", name->place, 0, 0));
    image_clear(&image);
}

static int plant_faults(void **state) {
    scratch = g_dir_make_tmp("diverge-cause-XXXXXX", NULL);
    campaign = g_build_filename(scratch, "campaign", NULL);
    g_setenv("XDG_CACHE_HOME", scratch, true);
    if (load_llvm(state))
        return 1;
    check_warm_up();
    make_true("_ZN4llvm13impliesPoisonE");
    make_true("_ZN4llvm22isKnownToBeAPowerOfTwoE");
    make_true("_ZN4llvm18isKnownNonNegativeE");
    return 0;
}

static int remove_scratch(G_GNUC_UNUSED void **state) {
    g_free(take_violations()); // An LLVM that lacks a branch makes IR that breaks any rule.
    remove_tree(scratch);
    g_free(scratch);
    g_free(campaign);
    return 0;
}

// Each test goes on with the campaign of the one before.
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_that_waits_is_known_only_if_it_is_recognised),
        cmocka_unit_test(a_known_cause_is_counted_without_reducing),
        cmocka_unit_test(another_fault_of_the_same_pass_gets_another_bucket),
        cmocka_unit_test(a_reproducer_excuses_its_own_cause_alone),
        cmocka_unit_test(a_bucket_without_a_diagnosis_still_takes_its_findings),
        cmocka_unit_test(wrong_code_from_an_undefined_main_has_cures),
        cmocka_unit_test(a_kept_child_finds_the_same_cures_and_stays_as_it_was),
        cmocka_unit_test(without_cures_the_same_branches_join_only_findings_of_one_pass),
        cmocka_unit_test(debug_information_gives_the_line),
    };
    return cmocka_run_group_tests(tests, plant_faults, remove_scratch);
}
