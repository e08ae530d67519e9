// How the regression suite judges runs against records. The runs are scripted, as no real bug is
// flaky to order.
#include "tests/support/testing.h"

#include "harness/regress/suite.h"
#include "harness/triage/reproducer/verdicts.h"
#include "ir/case/directives.h"

#include <unistd.h>

static const char *script; // One letter a run; the last repeats.

static recheck *scripted_replay(G_GNUC_UNUSED const char *path,
                                G_GNUC_UNUSED const struct llvm_library *library) {
    const char *verdict = *script == 'w'   ? "wrong-code"
                          : *script == 'c' ? "compiler-crash"
                          : *script == 'i' ? "invalid-input"
                                           : "agree";
    script += script[1] != '\0';
    recheck *checked = g_new0(recheck, 1);
    checked->reason = g_strdup("");
    assert_true(verdict_from_name(verdict, &checked->verdict));
    return checked;
}

// In `records`, "@" stands for the loaded version, and "#" for this very build of it.
static void assert_outcome(const char *records, const char *runs, enum outcome expected) {
    g_autoptr(GString) text = g_string_new(records);
    g_autofree char *major = g_strdup_printf("%u", llvm_major());
    g_string_replace(text, "@", major, 0);
    const char *build = loaded_private_build();
    g_autofree char *own = g_strconcat(major, *build ? "-" : "", build, NULL);
    g_string_replace(text, "#", own, 0);
    g_string_append(text, "\ndeclare void @f()\n");
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    assert_true(write_file(path, text->str, -1, NULL));

    script = runs;
    g_autofree char *detail = NULL;
    enum outcome outcome = suite_replay(path, scripted_replay, &detail);
    unlink(path);
    assert_string_equal(outcome_name(outcome), outcome_name(expected));
}

TEST(steady_files) {
    assert_outcome("; llvm-@: wrong-code", "w", OUTCOME_STILL_FAILING);
    assert_outcome("; llvm-@: wrong-code", "c", OUTCOME_STILL_FAILING);
    assert_outcome("; llvm-@: wrong-code", "a", OUTCOME_FIXED);
    assert_outcome("; llvm-@: agree", "a", OUTCOME_PASSING);
    assert_outcome("; llvm-@: agree", "w", OUTCOME_REGRESSED);
    assert_outcome("; llvm-@: agree", "c", OUTCOME_REGRESSED);
    assert_outcome("; llvm-#: agree", "i", OUTCOME_ERROR);
    assert_outcome("; llvm-#: wrong-code", "i", OUTCOME_ERROR);
    assert_outcome("; llvm-@: invalid-input", "i", OUTCOME_SKIPPED);
    assert_outcome("; llvm-1@: wrong-code", "i", OUTCOME_SKIPPED);
    assert_outcome("; llvm-@: invalid-input", "w", OUTCOME_NEW);
    assert_outcome("; llvm-1@: wrong-code", "w", OUTCOME_NEW);
    assert_outcome("", "a", OUTCOME_PASSING);
    assert_outcome("; bad-llvm: 15 @", "w", OUTCOME_STILL_FAILING);
    assert_outcome("; bad-llvm: 1@\n; good-llvm: @", "w", OUTCOME_REGRESSED);
}

TEST(luck_is_neither_a_fix_nor_a_regression) {
    assert_outcome("; llvm-@: wrong-code", "aaaw", OUTCOME_STILL_FAILING);
    assert_outcome("; llvm-@: wrong-code flaky", "aaaaaaaaaaaaw", OUTCOME_STILL_FAILING);
    assert_outcome("; llvm-@: agree", "wawa", OUTCOME_FLAKY);
    assert_outcome("; llvm-@: agree", "waw", OUTCOME_REGRESSED);
    assert_outcome("; llvm-@: agree\n; llvm-7: wrong-code flaky", "waw", OUTCOME_FLAKY);
    assert_outcome("; llvm-@: agree\n; llvm-7: wrong-code flaky", "w", OUTCOME_REGRESSED);
}

static void add_row(GArray *table, unsigned major, const char *build, enum verdict verdict) {
    const struct version_row row = {.major = major, .build = g_strdup(build), .verdict = verdict};
    g_array_append_val(table, row);
}

TEST(a_private_build_has_a_record_of_its_own) {
    g_autoptr(GBytes) source =
        text_bytes("; llvm-22: agree\n; llvm-24-aa: compiler-crash\ndeclare void @f()\n");
    g_autoptr(GArray) table = version_table_new();
    add_row(table, 22, "bb", VERDICT_WRONG_CODE);
    g_autoptr(GBytes) recorded = record_verdicts(source, table);
    assert_int_equal(recorded_verdict(recorded, 22, "").verdict, VERDICT_AGREE);
    assert_int_equal(recorded_verdict(recorded, 22, "bb").verdict, VERDICT_WRONG_CODE);
    assert_int_equal(recorded_verdict(recorded, 22, "cc").source, RECORD_OF_INSTALLED);
    assert_int_equal(recorded_verdict(recorded, 24, "cc").source, RECORD_OF_OTHER_BUILD);
    assert_int_equal(recorded_verdict(recorded, 24, "").source, RECORD_NONE);
}

TEST(recording_keeps_other_versions_and_the_rest_of_the_file) {
    g_autoptr(GBytes) source =
        text_bytes("; title: t\n; llvm-23: agree\n; llvm-19: agree\n"
                   "; llvm-22: wrong-code flaky\n\n; text\ndeclare void @f()\n");
    g_autoptr(GArray) table = version_table_new();
    add_row(table, 19, "", VERDICT_COMPILER_CRASH);
    add_row(table, 22, "", VERDICT_WRONG_CODE);
    g_autoptr(GBytes) recorded = record_verdicts(source, table);
    g_autofree char *text = source_text(recorded);
    assert_string_equal(text, "; title: t\n; llvm-19: compiler-crash\n; llvm-22: wrong-code flaky\n"
                              "; llvm-23: agree\n\n; text\ndeclare void @f()\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_files),
        cmocka_unit_test(luck_is_neither_a_fix_nor_a_regression),
        cmocka_unit_test(a_private_build_has_a_record_of_its_own),
        cmocka_unit_test(recording_keeps_other_versions_and_the_rest_of_the_file),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
