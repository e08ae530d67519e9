// The reach that a case's features give.
#include "tests/support/testing.h"

#include "harness/triage/reach/rank.h"

TEST(the_narrowest_feature_decides) {
    static const struct {
        const char *features;
        enum reach reach;
        const char *limit;
    } cases[] = {
        {"musttail pass:default<O2> codegen:O2 option:code-model", REACH_FRONT_END, NULL},
        {"codegen:O0", REACH_FRONT_END, NULL},
        {"codegen:O2", REACH_SUPPORTED, "no default pipeline"},
        {"pass:rewrite-statepoints-for-gc codegen:O2", REACH_SUPPORTED, "no default pipeline"},
        {"pass:gvn codegen:O0", REACH_SUPPORTED, "gvn"},
        {"tailcc pass:default<O2>", REACH_SUPPORTED, "tailcc"},
        {"vector odd-int pass:default<O2>", REACH_SUPPORTED, "odd width"},
        {"tailcc pass:default<O2> pass:attributor", REACH_OFF_PATH, "attributor"},
        {"pass:default<O2> option:slp-threshold", REACH_OFF_PATH, "-slp-threshold"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) features = g_strsplit(cases[i].features, " ", -1);
        g_autofree char *limit = NULL;
        const enum reach reach = reach_of(VERDICT_WRONG_CODE, (const char *const *)features,
                                          g_strv_length(features), &limit);
        if (reach != cases[i].reach || !limit != !cases[i].limit ||
            (limit && !strstr(limit, cases[i].limit)))
            fail_msg("%s: %s, for %s", cases[i].features, reach_name(reach), limit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_narrowest_feature_decides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
