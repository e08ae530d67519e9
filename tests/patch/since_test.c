#include "tests/support/testing.h"

#include "harness/patch/lit/changed_functions.h"
#include "harness/patch/lit/since.h"
#include "harness/patch/lit/subset.h"
#include "ir/case/directives.h"
#include "support/files.h"

#define RUN "; RUN: opt -S %s | FileCheck %s\n\n"
#define FUNCTION(name, check) "define void @" name "() {\n; CHECK: " check "\n  ret void\n}\n\n"
#define BARE(name) "define void @" name "() {\n  ret void\n}\n"

static char *joined(GStrv functions) {
    return functions ? g_strjoinv(",", functions) : g_strdup("all");
}

static void assert_changed(const char *old, const char *new, const char *expected) {
    g_auto(GStrv) functions = changed_functions(old, new);
    g_autofree char *found = joined(functions);
    assert_string_equal(found, expected);
}

TEST(a_change_belongs_to_its_function) {
    const char *old = RUN FUNCTION("f", "1") FUNCTION("\"g }\\22\"", "2");
    assert_changed(old, RUN FUNCTION("f", "1") FUNCTION("\"g }\\22\"", "3"), "g }\"");
    assert_changed(old, RUN "declare void @use()\n" FUNCTION("h", "") FUNCTION("f", "1"), "h");
    assert_changed(old, RUN FUNCTION("\"g }\\22\"", "2") "; Prose.\n" FUNCTION("f", "1"), "");
    assert_changed(old, RUN FUNCTION("f", "1"), "");
    assert_changed(old, RUN RUN FUNCTION("f", "1"), "all");
    assert_changed(old, RUN "@x = global i8 0\n" FUNCTION("f", "1"), "all");
}

TEST(checks_outside_a_function_belong_to_it_too) {
    const char *old = RUN BARE("f") "\n" BARE("g");
    assert_changed(old, RUN BARE("f") "\n; CHECK: x\n" BARE("g"), "g");
    assert_changed(old, RUN BARE("f") "; CHECK: x\n" BARE("g"), "g");
    assert_changed(old, RUN BARE("f") "; CHECK: x\n\n" BARE("g"), "f");
    assert_changed(old, RUN BARE("f") "\n" BARE("g") "\n; X-LABEL: @f(\n; X: x\n", "f");
    assert_changed(old, RUN "; X-LABEL: _g:\n; X: x\n" BARE("f") "\n" BARE("g"), "g");
}

TEST(a_subset_keeps_what_its_functions_need) {
    g_autoptr(GBytes) text =
        text_bytes("@kept = alias void (), ptr @\"a b\"\r\n"
                   "@gone = alias void (), ptr @unused\r\n"
                   "@text = constant [9 x i8] c\"define {;\"\r\n"
                   "define { i8 } @unused() {\r\n; RUN: inside }\r\n  ret { i8 } poison\r\n}\r\n"
                   "define void @\"a\\20b\"() { call void @leaf() ret void }\r\n"
                   "define void @leaf() {\r\n  ret void ; @unused\r\n}\r\n"
                   "define void @f()\r\n{\r\n  call void @kept()\r\n  ret void\r\n}");
    g_autoptr(GBytes) subset = test_with_only(text, (char *[]){(char *)"f", NULL});
    g_autofree char *kept = source_text(subset);
    assert_true(g_str_has_prefix(kept, "@kept = alias void (), ptr @\"a b\"\r\n\r\n@text"));
    assert_non_null(strstr(kept, "\"\r\n\r\n; RUN: inside }\r\n\r\n\r\ndefine void @\"a"));
    g_autoptr(ir_case) parsed = parse_valid(kept);
    assert_non_null(LLVMGetNamedFunction(parsed->module, "leaf"));
    assert_null(LLVMGetNamedFunction(parsed->module, "unused"));
}

static char *checkout;

static void shell(const char *script) {
    const char *command[] = {"sh", "-ec", script, NULL};
    int status;
    assert_true(g_spawn_sync(checkout, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                             NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
}

static void save(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(checkout, name, NULL);
    assert_true(write_file(path, text, -1, NULL));
}

#define COMMIT "git add -A; git -c user.name=a -c user.email=a@example.org commit -qm a;"
#define TWO(check) RUN FUNCTION("f", "1") FUNCTION("g", check)

static int make_folder_for_checkout(G_GNUC_UNUSED void **state) {
    checkout = g_dir_make_tmp("diverge-since-XXXXXX", NULL);
    return !checkout || !g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
}

static int remove_checkout(G_GNUC_UNUSED void **state) {
    remove_tree(checkout);
    g_free(checkout);
    return 0;
}

// The branch `upstream` goes on after the fork.
static void make_checkout(void) {
    g_autofree char *git = g_find_program_in_path("git");
    if (!git)
        skip();
    save("llvm/lib/A.cpp", "a");
    save("llvm/lib/Touched.cpp", "a");
    const char *names[] = {"committed", "staged", "un staged é\"", "deleted", "upstream", "crlf"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_strdup_printf("llvm/test/%s.ll", names[i]);
        save(name, TWO("2"));
    }
    save("llvm/test/old.ll", RUN FUNCTION("a", "") FUNCTION("b", "") FUNCTION("c", ""));
    shell("git init -qb upstream;" COMMIT "git branch work");
    save("llvm/test/upstream.ll", TWO("3"));
    shell(COMMIT "git checkout -q work");
}

TEST(the_working_tree_is_compared_with_the_merge_base) {
    make_checkout();
    save("llvm/test/committed.ll", TWO("3"));
    shell(COMMIT "cd llvm/test; git mv old.ll renamed.ll; rm deleted.ll; sed -i 's/$/\\r/' crlf.ll;"
                 "touch -d 2001-01-01 ../lib/Touched.cpp; git config color.ui always;"
                 "git config diff.external false; git config diff.renames false;"
                 "git config diff.relative true; git config diff.autoRefreshIndex false");
    save("llvm/test/renamed.ll", RUN FUNCTION("a", "") FUNCTION("b", "x") FUNCTION("c", ""));
    save("llvm/test/staged.ll", RUN TWO("2"));
    shell("git add llvm/test/staged.ll");
    save("llvm/test/un staged é\".ll", TWO("3"));
    save("llvm/test/untracked.ll", TWO("2"));
    save("scratch.ll", BARE("f"));
    save("out/CMakeCache.txt", "");
    save("out/lib/x.ll", TWO("2"));
    save("llvm/lib/A.cpp", "b");
    save("llvm/include/B.h", "b");

    g_autofree char *inside = g_build_filename(checkout, "llvm/lib", NULL);
    g_autoptr(checkout_changes) changes = changes_since("upstream", inside, NULL);
    assert_non_null(changes);
    g_autoptr(GString) found = g_string_new(NULL);
    for (unsigned i = 0; i < changes->tests->len; i++) {
        const struct changed_test *test = changes->tests->pdata[i];
        assert_true(g_file_test(test->path, G_FILE_TEST_EXISTS));
        g_autofree char *functions = joined(test->functions);
        g_string_append_printf(found, "%s=%s", strrchr(test->path, '/'), functions);
    }
    assert_string_equal(
        found->str,
        "/committed.ll=g/renamed.ll=b/staged.ll=all/un staged é\".ll=g/untracked.ll=all");
    assert_int_equal(changes->sources->len, 2);
    assert_string_equal(changes->sources->pdata[0], "llvm/include/B.h");
    assert_string_equal(changes->sources->pdata[1], "llvm/lib/A.cpp");
}

static void assert_refused(const char *revision, const char *folder, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_null(changes_since(revision, folder, &error));
    if (!strstr(error->message, cause))
        fail_msg("no '%s' in: %s", cause, error->message);
}

TEST(errors_name_their_cause) {
    make_checkout();
    assert_refused("nowhere", checkout, "'nowhere' is not a known revision");
    assert_refused("--all", checkout, "'--all' is not a known revision");
    assert_refused("HEAD:llvm", checkout, "is not a known revision");

    shell("git clone -q --depth 1 --no-single-branch \"file://$PWD\" clone; rm -rf .git");
    g_autofree char *clone = g_build_filename(checkout, "clone", NULL);
    assert_refused("origin/upstream~2", clone, "shallow clone");
    shell("cd clone; git checkout -q --orphan other;" COMMIT);
    assert_refused("origin/upstream", clone, "has no merge base");

    g_setenv("GIT_CEILING_DIRECTORIES", g_get_tmp_dir(), true);
    assert_refused("HEAD", checkout, "needs a git checkout");
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", checkout, true);
    assert_refused("HEAD", clone, "needs git:");
    g_setenv("PATH", path, true);
}

#define CHECKOUT_TEST(name)                                                                        \
    cmocka_unit_test_setup_teardown(name, make_folder_for_checkout, remove_checkout)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_belongs_to_its_function),
        cmocka_unit_test(checks_outside_a_function_belong_to_it_too),
        cmocka_unit_test(a_subset_keeps_what_its_functions_need),
        CHECKOUT_TEST(the_working_tree_is_compared_with_the_merge_base),
        CHECKOUT_TEST(errors_name_their_cause),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
