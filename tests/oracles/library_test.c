// What the interpreter lets a case call, compiled code must be able to link with.
#include "tests/support/testing.h"

#include "oracles/interpreter/interpreter.h"
#include "oracles/native/symbols.h"

static const struct {
    const char *names;
    bool is_modelled;
} rows[] = {
#define FUNCTION(names, ...) {names, true},
#define NATIVE_ONLY(names, native) {names, false},
#include "oracles/runtime/library.def"
};

static void assert_links_if_modelled(const char *name) {
    static const char *const suffixes[] = {"", "f", "l"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *whole = g_strconcat(name, suffixes[i], NULL);
        if (interpreter_models(whole) && !runtime_function(whole))
            fail_msg("only the interpreter knows %s", whole);
    }
}

TEST(every_modelled_function_links) {
    runtime_prepare();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(GStrv) names = g_strsplit(rows[i].names, " ", 0);
        for (char **name = names; *name; name++) {
            if (rows[i].is_modelled && !interpreter_models(*name))
                fail_msg("the interpreter does not know %s", *name);
            assert_links_if_modelled(*name);
        }
    }
}

TEST(both_sides_know_the_same_variables) {
    static const char *const names[] = {"stdout", "__dso_handle", "_ZTIi", "_ZTISt9exception"};
    runtime_prepare();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_true(interpreter_models(names[i]));
        assert_non_null(runtime_data(names[i]));
    }
}

TEST(neither_side_knows_the_rest_of_libc) {
    runtime_prepare();
    assert_false(interpreter_models("fopen"));
    assert_null(runtime_function("fopen"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_modelled_function_links),
        cmocka_unit_test(both_sides_know_the_same_variables),
        cmocka_unit_test(neither_side_knows_the_rest_of_libc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
