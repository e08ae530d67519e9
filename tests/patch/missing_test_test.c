#include "tests/support/testing.h"

#include "harness/patch/lit/missing_test.h"
#include "support/files.h"

#define TOOLS "/usr/lib/llvm-22/bin"
#define OPT "opt -passes=instsimplify -S"
#define LLC "llc -mtriple=x86_64-linux"

static const char reproducer[] = "; config: passes=instsimplify\n"
                                 "target triple = \"x86_64-unknown-linux-gnu\"\n"
                                 "%T = type { i8, i32 }\n"
                                 "@g = global %T zeroinitializer\n"
                                 "define i8 @main(i8 %0, i8 %1) #0 {\n"
                                 "  %3 = icmp eq i8 %0, 3\n"
                                 "  br i1 %3, label %4, label %6\n\n"
                                 "4:      ; preds = %2\n"
                                 "  %5 = load i8, ptr @g, !range !0\n"
                                 "  call void @use(i8 %5) #1\n"
                                 "  call void @clash(i8 %5)\n"
                                 "  call void @f()\n"
                                 "  br label %6\n\n"
                                 "6:\n"
                                 "  %7 = phi i8 [ %5, %4 ], [ 1, %2 ]\n"
                                 "  %8 = sub i8 %0, %1\n"
                                 "  %9 = add i8 %8, %7\n"
                                 "  %10 = xor i8 %9, 1\n"
                                 "  ret i8 %10\n"
                                 "}\n"
                                 "define void @f() {\n  ret void\n}\n"
                                 "declare void @use(i8)\n"
                                 "declare void @clash(i8)\n"
                                 "attributes #0 = { nounwind }\n"
                                 "attributes #1 = { cold }\n"
                                 "!0 = !{i8 0, i8 9}\n";

// Has every name and number that the reproducer has, and no last line end.
static const char rest_of_test[] = "%T = type { i64 }\n"
                                   "@g = global i64 1\n"
                                   "declare void @use(i8 %named)\n"
                                   "declare void @clash(i64)\n"
                                   "define void @f() #0 {\n  ret void\n}\n"
                                   "define void @wrong_sub() {\n  ret void\n}\n"
                                   "attributes #0 = { cold }\n"
                                   "!0 = !{}";

static struct missing_test_request request_for(const char *test) {
    if (!g_file_test(TOOLS "/FileCheck", G_FILE_TEST_EXISTS) ||
        !g_file_test(TOOLS "/opt", G_FILE_TEST_EXISTS))
        skip();
    return (struct missing_test_request){.reproducer = text_bytes(reproducer),
                                         .title = "Wrong: sub",
                                         .comment = "x = 1\nCHECK: RUN: false",
                                         .test = test ? text_bytes(test) : NULL,
                                         .opt = TOOLS "/opt",
                                         .llc = TOOLS "/llc"};
}

// `fault` is a sed script for the tool's output.
static bool passes(const char *test, const char *tool, const char *fault, const char *prefixes) {
    g_autofree char *folder = g_dir_make_tmp("diverge-lit-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "test.ll", NULL);
    assert_true(write_file(path, test, -1, NULL));
    g_autofree char *script = g_strdup_printf(
        "PATH=" TOOLS ":$PATH; %s <test.ll >out || exit 2; sed '%s' out | FileCheck test.ll "
        "--allow-unused-prefixes --check-prefixes=%s",
        tool, fault, prefixes);
    const char *command[] = {"/bin/sh", "-c", script, NULL};
    int status;
    assert_true(g_spawn_sync(folder, (char **)command, NULL,
                             *fault ? G_SPAWN_STDERR_TO_DEV_NULL : G_SPAWN_DEFAULT, NULL, NULL,
                             NULL, NULL, &status, NULL));
    remove_tree(folder);
    assert_in_range(WEXITSTATUS(status), 0, 1);
    return status == 0;
}

static char *with_missing_test(const char *test, const struct missing_test_request *request) {
    struct missing_test added = missing_test_for(request);
    assert_true(added.has_checks);
    assert_int_equal(added.before_line, 0);
    g_autofree char *text = added.text;
    return g_strconcat(test, text, NULL);
}

TEST(each_style_of_checks_tells_right_from_wrong) {
    static const char *const styles[][2] = {
        {"", "; A-LABEL: @wrong_sub_2(\n"},
        {"--function-signature", "; A-LABEL: define {{[^@]+}}@wrong_sub_2\n; A-SAME: (i8 [["},
        {"--version 2", "; A-LABEL: define i8 @wrong_sub_2\n; A-SAME: (i8 [["},
        {"--version 4", "; A-LABEL: define i8 @wrong_sub_2(\n; A-SAME: i8 [["},
        {"--version 5", "; A-NEXT:    br i1 [[CMP]], label %[[BB:.*]], label %[[BB1:.*]]\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
        g_autofree char *test = g_strdup_printf("; NOTE: UTC_ARGS: %s\n; RUN: " OPT
                                                " < %%s | FileCheck %%s -check-prefix A\n%s",
                                                styles[i][0], rest_of_test);
        struct missing_test_request request = request_for(test);
        g_autofree char *whole = with_missing_test(test, &request);
        const char *added = whole + strlen(test);
        assert_non_null(strstr(added, styles[i][1]));
        assert_false(g_regex_match_simple("%\\d|triple|RUN:|CHECK:|declare void @use|cold|preds",
                                          added, 0, 0));
        assert_true(passes(whole, OPT, "", "A"));
        assert_false(passes(whole, OPT, "s/= sub/= sub nsw/", "A"));
        assert_false(passes(whole, OPT, "s/sub i8 %arg0, %arg1/sub i8 %arg1, %arg0/", "A"));
    }
}

TEST(run_lines_that_differ_get_their_own_prefixes) {
    g_autofree char *test =
        g_strconcat("; RUN: " LLC " < %s | FileCheck %s --check-prefixes=ALL,X64\n"
                    "; RUN: llc -mtriple=i686-apple-darwin %s -o - \\\n"
                    "; RUN:   | FileCheck %s --check-prefixes=ALL,X86\n",
                    rest_of_test, NULL);
    struct missing_test_request request = request_for(test);
    request.run_line = 2;
    g_autofree char *whole = with_missing_test(test, &request);
    assert_true(passes(whole, LLC, "", "ALL,X64"));
    assert_true(passes(whole, "llc -mtriple=i686-apple-darwin", "", "ALL,X86"));
    assert_false(passes(whole, LLC, "s/subb/addb/", "ALL,X64"));
    assert_false(passes(whole, "llc -mtriple=i686-apple-darwin", "s/subb/addb/", "ALL,X86"));
}

TEST(without_a_file_the_test_is_whole) {
    struct missing_test_request request = request_for(NULL);
    request.command = "opt -passes=instsimplify";
    g_autofree char *whole = with_missing_test("", &request);
    assert_non_null(strstr(whole, "; RUN: opt -passes=instsimplify < %s -S | FileCheck %s\n"));
    assert_true(passes(whole, OPT, "", "CHECK"));
    assert_false(passes(whole, OPT, "s/icmp eq/icmp ne/", "CHECK"));
}

TEST(given_outputs_stand_in_for_opt_and_make_the_checks_strict) {
    const char *test = "; RUN: " OPT " %s | FileCheck %s\n";
    struct missing_test_request request = request_for(test);
    request.reproducer = text_bytes("define i8 @f(i8 %0) {\n  %2 = or i8 0, 1\n  ret i8 %2\n}\n");
    request.opt = NULL;
    request.right_ir = "define i8 @f(i8 %0) {\n  ret i8 1\n}\n";
    request.wrong_ir = "define i8 @f(i8 %0) {\n  ret i8 12\n}\n";
    g_autofree char *whole = with_missing_test(test, &request);
    assert_true(passes(whole, OPT, "", "CHECK"));
    assert_false(passes(whole, OPT, "s/ret i8 1/ret i8 12/", "CHECK"));
}

static void assert_only_advises(const char *test, const char *llc, const char *script) {
    struct missing_test_request request = request_for(test);
    request.llc = llc;
    struct missing_test added = missing_test_for(&request);
    assert_false(added.has_checks);
    assert_non_null(strstr(added.text, script));
    assert_null(strstr(added.text, "-LABEL"));
    g_free(added.text);
}

TEST(output_that_cannot_be_known_is_left_to_the_update_script) {
    assert_only_advises("; RUN: " LLC " < %s | FileCheck %s\n", NULL, "update_llc_test_checks.py");
    assert_only_advises("; RUN: " OPT " -load-pass-plugin=x.so %s | FileCheck %s\n", NULL,
                        "update_test_checks.py");
}

TEST(checks_of_attributes_stay_last) {
    struct missing_test_request request =
        request_for("; RUN: " OPT " %s | FileCheck %s\ndefine void @f() cold {\n  ret void\n}\n"
                    ";.\n; CHECK: attributes #[[ATTR0]] = { cold }\n;.\n");
    struct missing_test added = missing_test_for(&request);
    assert_int_equal(added.before_line, 5);
    assert_false(added.is_whole);
    g_free(added.text);

    request.test = text_bytes("; RUN: " OPT " %s | FileCheck %s\n\n; CHECK: @f\n"
                              "define void @f() {\n; CHECK: ![[A]] = !{}\n  ret void\n}\n");
    request.command = "opt -passes=instsimplify";
    added = missing_test_for(&request);
    assert_true(added.is_whole);
    assert_true(passes(added.text, OPT, "", "CHECK"));
    g_free(added.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_style_of_checks_tells_right_from_wrong),
        cmocka_unit_test(run_lines_that_differ_get_their_own_prefixes),
        cmocka_unit_test(without_a_file_the_test_is_whole),
        cmocka_unit_test(given_outputs_stand_in_for_opt_and_make_the_checks_strict),
        cmocka_unit_test(output_that_cannot_be_known_is_left_to_the_update_script),
        cmocka_unit_test(checks_of_attributes_stay_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
