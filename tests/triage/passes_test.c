#include "tests/support/testing.h"

#include "harness/triage/passes.h"
#include "harness/triage/settings.h"

static void assert_names(const char *logged, const char *name) {
    g_autofree char *found = pass_name(logged);
    assert_string_equal(found, name);
}

static void assert_list(GPtrArray *texts, const char *joined) {
    g_ptr_array_add(texts, NULL);
    g_autofree char *found = g_strjoinv(" ", (GStrv)texts->pdata);
    assert_string_equal(found, joined);
    g_ptr_array_unref(texts);
}

TEST(every_version_gives_a_pass_one_name) {
    assert_names("SLPVectorizerPass", "slp-vectorizer");
    assert_names("slp-vectorizer", "slp-vectorizer");
    assert_names("IndVarSimplifyPass", "indvars");
    assert_names("GVNPass", "gvn");
    assert_names("GVNHoistPass", "gvn-hoist");
    assert_names("RewriteStatepointsForGC", "rewrite-statepoints-for-gc");
    assert_names("X86 cmov Conversion", "x86-cmov-conversion");
    assert_names("X86 DAG->DAG Instruction Selection", "x86-isel");
    assert_names("post-RA-sched", "post-RA-sched");
    assert_names("", "");
}

TEST(the_log_names_the_last_pass_that_ran) {
    g_autofree char *name = NULL;
    assert_int_equal(
        last_bisected_pass("BISECT: running pass (6) SROAPass on f\n"
                           "BISECT: running pass (7) Machine code sinking on function (f)\n"
                           "BISECT: NOT running pass (8) DSEPass on f\n",
                           &name),
        7);
    assert_string_equal(name, "machine-sink");
    assert_int_equal(last_bisected_pass("BISECT: NOT running pass (1) DSEPass on f\n", NULL), 0);
    assert_int_equal(last_bisected_pass("BISECT: running pass (1", NULL), 0);
    assert_int_equal(last_bisected_pass(NULL, NULL), 0);
}

TEST(pipelines_lose_one_element_at_any_depth) {
    assert_list(
        shorter_pipelines("a,f<x;y>(b,l(c,d))"),
        "f<x;y>(b,l(c,d)) a a,f<x;y>(l(c,d)) a,f<x;y>(b) a,f<x;y>(b,l(d)) a,f<x;y>(b,l(c))");
    assert_list(shorter_pipelines("function(gvn)"), "");
}

TEST(a_pass_runs_alone_with_the_parameters_it_had) {
    assert_list(single_pass_pipelines("gvn", "function(sroa,gvn<no-pre>,gvn-hoist)"),
                "gvn gvn<no-pre> require<globals-aa>,function(gvn)");
    g_autoptr(GPtrArray) licm = single_pass_pipelines("licm", "default<O2>");
    assert_string_equal(licm->pdata[0], "loop-mssa(licm)");

    g_autofree char *only = only_pass("function(loop-mssa(licm<allowspeculation>))");
    assert_string_equal(only, "licm");
    assert_null(only_pass("default<O2>"));
    assert_null(only_pass("gvn,dse"));
    g_autofree char *beside_debugify = only_pass("debugify,function(gvn)");
    assert_string_equal(beside_debugify, "gvn");
}

TEST(an_option_keeps_its_value) {
    g_auto(GStrv) options = split_options(" -regalloc basic  -a=-1 ");
    assert_int_equal(g_strv_length(options), 2);
    assert_string_equal(options[0], "-regalloc basic");
    assert_string_equal(options[1], "-a=-1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_gives_a_pass_one_name),
        cmocka_unit_test(the_log_names_the_last_pass_that_ran),
        cmocka_unit_test(pipelines_lose_one_element_at_any_depth),
        cmocka_unit_test(a_pass_runs_alone_with_the_parameters_it_had),
        cmocka_unit_test(an_option_keeps_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
