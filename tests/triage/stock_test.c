// repro.sh and test.ll, run with the real stock tools. Each is made for a program whose expected
// behaviour is awkward to write down, and given first that program and then a wrong one.
#include "tests/support/testing.h"

#include "harness/triage/reproducer/lit.h"
#include "harness/triage/stock/commands.h"
#include "harness/triage/stock/script.h"
#include "ir/libllvm/library.h"
#include "support/files.h"
#include "support/paths.h"

#include <sys/wait.h>

static GBytes *printing(const char *escaped, const char *ending) {
    unsigned length = 0;
    for (const char *c = escaped; *c; c += *c == '\\' ? 3 : 1)
        length++;
    g_autofree char *text =
        g_strdup_printf("; config: passes=instsimplify\n"
                        "@text = constant [%u x i8] c\"%s\\00\"\n"
                        "@format = constant [3 x i8] c\"%%s\\00\"\n"
                        "declare i32 @printf(ptr, ...)\n"
                        "declare void @abort()\n"
                        "define i32 @main() {\n"
                        "  call i32 (ptr, ...) @printf(ptr @format, ptr @text)\n"
                        "  %s\n"
                        "}\n",
                        length + 1, escaped, ending);
    return text_bytes(text);
}

// NULL where there is none. A broken search must not get the tests skipped.
static char *installed_lit(void) {
    g_autofree char *debian = g_strdup_printf("/usr/lib/llvm-%u/bin/lit", llvm_major());
    return g_file_test(debian, G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer(&debian)
                                                          : llvm_companion_tool("lit");
}

static int run_lit(GBytes *source, const check_result *result) {
    g_autofree char *lit = installed_lit();
    g_autofree char *tools = g_path_get_dirname(lit);
    g_autofree char *folder = g_dir_make_tmp("diverge-lit-XXXXXX", NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GBytes) test = lit_test(source, result, NULL, "a title with RUN: false");
    g_autoptr(GBytes) settings = source_read("tests/triage/data/lit.cfg", NULL);
    g_autofree char *runtime_path = data_path("runtime/" RUNTIME_FILE);
    g_autoptr(GBytes) runtime = source_read(runtime_path, NULL);
    g_hash_table_insert(files, (void *)RUNTIME_FILE, runtime);
    g_hash_table_insert(files, (void *)"test.ll", test);
    g_hash_table_insert(files, (void *)"lit.cfg", settings);
    assert_true(write_reproducer_files(folder, files, NULL));

    g_autofree char *parameter = g_strconcat("-Dtools=", tools, NULL);
    const char *arguments[] = {lit, "-j1", parameter, folder, NULL};
    int status;
    assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                             NULL, NULL, &status, NULL));
    remove_tree(folder);
    return WEXITSTATUS(status);
}

// Takes over the two programs.
static void assert_tells_apart(GBytes *right, GBytes *wrong) {
    g_autofree char *lit = installed_lit();
    struct check_options options = check_defaults();
    g_autoptr(check_result) result = check_source("right", right, &options);
    assert_int_equal(result->verdict, VERDICT_AGREE);
    result->verdict = VERDICT_WRONG_CODE;

    assert_int_equal(script_try(right, result), SCRIPT_BUG_GONE);
    assert_int_equal(script_try(wrong, result), SCRIPT_BUG_SHOWN);
    if (lit) {
        assert_int_equal(run_lit(right, result), 0);
        assert_int_equal(run_lit(wrong, result), 1);
    }
    g_autoptr(GBytes) unreadable = text_bytes("not IR");
    assert_int_equal(script_try(unreadable, result), SCRIPT_CANNOT_TELL);
    g_bytes_unref(right);
    g_bytes_unref(wrong);
    if (!lit)
        skip();
}

TEST(output_is_matched_whole) {
    assert_tells_apart(printing(" 1  2\\0A\\0A3\\0A", "ret i32 0"),
                       printing("0\\0A 1  2\\0A\\0A3\\0A", "ret i32 0"));
}

TEST(output_stays_text) {
    const char *text = "'$(exit 9)' `x` %s \\5Cn {{.*}} [[a]] CHECK: x\\0ARUN: false\\0A\\FF\\1B";
    assert_tells_apart(printing(text, "ret i32 0"), printing("other", "ret i32 0"));
}

static GBytes *recording(unsigned recorded) {
    g_autofree char *text = g_strdup_printf(
        "; config: passes=none\n"
        "declare void @llvm.experimental.stackmap(i64, i32, ...)\n"
        "declare void @llvm.experimental.guard(i1, ...)\n"
        "define i32 @main() uwtable {\n"
        "  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 3, i32 4, i32 %u)\n"
        "  call void (i1, ...) @llvm.experimental.guard(i1 false) [ \"deopt\"(i32 5) ]\n"
        "  ret i32 1\n"
        "}\n",
        recorded);
    return text_bytes(text);
}

TEST(records_and_deopt_state_count) {
    assert_tells_apart(recording(7), recording(8));
}

TEST(the_exit_status_counts) {
    assert_tells_apart(printing("x", "ret i32 125"), printing("x", "ret i32 3"));
}

TEST(an_expected_signal_is_no_bug) {
    assert_tells_apart(printing("", "call void @abort()\nunreachable"), printing("", "ret i32 0"));
}

int main(void) {
    if (load_llvm(NULL) != 0)
        return 1;
    g_autofree char *llc = llvm_tool("llc");
    if (!llc) {
        puts("SKIP: this LLVM's stock tools are not installed");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_matched_whole),
        cmocka_unit_test(output_stays_text),
        cmocka_unit_test(the_exit_status_counts),
        cmocka_unit_test(records_and_deopt_state_count),
        cmocka_unit_test(an_expected_signal_is_no_bug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
