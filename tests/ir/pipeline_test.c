#include "tests/support/testing.h"

#include "ir/case/pipeline.h"

#define NESTED "default<O2>,function<eager-inv>(sroa,loop(licm<a;b>)),x,cgscc(x),gvn"

static void assert_prints(const GPtrArray *pipeline, const char *expected) {
    g_autofree char *text = pipeline_print(pipeline);
    assert_string_equal(text, expected);
}

TEST(a_pipeline_prints_as_it_was_written) {
    static const char *const texts[] = {"", "gvn", "a,,b", "function()", NESTED};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GPtrArray) pipeline = pipeline_parse(texts[i]);
        assert_prints(pipeline, texts[i]);
    }
}

TEST(brackets_must_match) {
    g_autofree char *deep = g_strnfill(1000000, '(');
    const char *const texts[] = {"function(gvn", "gvn)", "a(b)c", "a(b))", deep};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(pipeline_parse(texts[i]));
}

TEST(a_walk_follows_the_text) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(NESTED);
    g_autoptr(GArray) places = pipeline_walk(pipeline);
    g_autoptr(GString) seen = g_string_new(NULL);
    for (unsigned i = 0; i < places->len; i++) {
        const struct pipeline_place *place = &g_array_index(places, struct pipeline_place, i);
        assert_ptr_equal(place->siblings->pdata[place->index], place->element);
        g_string_append_printf(seen, "%u%s ", place->depth, place->element->name);
    }
    assert_string_equal(seen->str, "0default 0function 1sroa 1loop 2licm 0x 0cgscc 1x 0gvn ");
}

static bool is_x(const struct pipeline_element *element) {
    return strcmp(element->name, "x") == 0;
}

TEST(an_emptied_adaptor_goes_too) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(NESTED);
    pipeline_remove(pipeline, is_x);
    assert_prints(pipeline, "default<O2>,function<eager-inv>(sroa,loop(licm<a;b>)),gvn");
}

TEST(only_an_outermost_pass_splits) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse("x,a,b,x,x,f(c,x,d),e");
    g_auto(GStrv) pieces = pipeline_split_at(pipeline, "x");
    g_autofree char *joined = g_strjoinv(" ", pieces);
    assert_string_equal(joined, "x a,b x x f(c,x,d),e");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipeline_prints_as_it_was_written),
        cmocka_unit_test(brackets_must_match),
        cmocka_unit_test(a_walk_follows_the_text),
        cmocka_unit_test(an_emptied_adaptor_goes_too),
        cmocka_unit_test(only_an_outermost_pass_splits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
