// The C that is written for a module means the same, by the interpreter, on what clang makes of it.
#include "tests/support/testing.h"

#include "harness/triage/stock/clang.h"
#include "ir/c_source/c_source.h"

static check_result *interpreted(GBytes *module) {
    struct config config = config_default();
    config_set(&config, "passes", "none", NULL);
    struct check_options options = check_defaults();
    options.config = &config;
    options.refines = false;
    options.last_stage = STAGE_OPTIMIZE;
    return check_source("case", module, &options);
}

static check_result *interpreted_as_c(GBytes *module, struct c_style style) {
    g_autoptr(clang_session) clang = clang_open();
    if (!clang)
        return NULL;
    g_autoptr(ir_case) parsed = case_parse("case", module, NULL);
    struct c_source program = c_source_of(parsed->module, style);
    if (!program.text)
        fail_msg("it was refused for %s", program.refusal);
    g_autoptr(GBytes) compiled = clang_front_end(clang, program.text, "-O2 -std=gnu23");
    if (!compiled)
        fail_msg("clang refuses this:\n%s", program.text);
    c_source_clear(&program);
    return interpreted(compiled);
}

static void assert_means_the_same(const char *path, struct c_style style) {
    g_autoptr(GBytes) module = source_read(path, NULL);
    g_autoptr(check_result) in_c = interpreted_as_c(module, style);
    if (!in_c)
        skip();
    g_autoptr(check_result) in_ir = interpreted(module);
    assert_int_equal(in_ir->verdict, VERDICT_AGREE);
    if (in_c->verdict != VERDICT_AGREE)
        fail_msg("%s: %s", path, in_c->reason);
    assert_true(in_ir->expected.output->len > 0);
    assert_string_equal(in_c->expected.output->str, in_ir->expected.output->str);
    assert_int_equal(in_c->expected.status, in_ir->expected.status);
}

TEST(every_style_keeps_the_meaning) {
    for (enum c_hiding hiding = 0; hiding < HIDING_COUNT; hiding++)
        assert_means_the_same("tests/ir/data/operations-in-c.ll",
                              (struct c_style){hiding, hiding % 2 == 0, true});
}

TEST(seeds_keep_their_meaning) {
    static const char *const seeds[] = {"seeds/arith/bit-fields.ll", "seeds/phi/euclid.ll",
                                        "seeds/vararg/tagged.ll"};
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        assert_means_the_same(seeds[i], (struct c_style){.keeps_nsw = true});
}

static enum verdict verdict_in_c(const char *instruction, struct c_style style) {
    g_autofree char *text = g_strdup_printf("@g = global i32 2147483647\n"
                                            "define i32 @main() {\n"
                                            "  %%x = load i32, ptr @g\n"
                                            "  %%unused = %s\n"
                                            "  ret i32 0\n"
                                            "}\n",
                                            instruction);
    g_autoptr(GBytes) module = text_bytes(text);
    g_autoptr(check_result) result = interpreted_as_c(module, style);
    if (!result)
        skip();
    return result->verdict;
}

TEST(poison_that_ir_tolerates_is_found_undefined) {
    static const char *const harmless[] = {"add nsw i32 %x, 1", "shl i32 1, %x",
                                           "getelementptr i8, ptr @g, i32 %x",
                                           "shl <2 x i8> splat (i8 1), <i8 0, i8 8>"};
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        assert_int_equal(verdict_in_c(harmless[i], (struct c_style){HIDES_FOLDS, true, true}),
                         VERDICT_UNDEFINED);
    assert_int_equal(verdict_in_c(harmless[0], (struct c_style){.tests_values = true}),
                     VERDICT_AGREE);
}

TEST(what_c_cannot_say_is_refused) {
    g_autoptr(ir_case) parsed = parse_valid("define tailcc void @f() {\n  ret void\n}\n");
    struct c_source program = c_source_of(parsed->module, (struct c_style){0});
    assert_null(program.text);
    assert_string_equal(program.refusal, "tailcc");
    c_source_clear(&program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_style_keeps_the_meaning),
        cmocka_unit_test(seeds_keep_their_meaning),
        cmocka_unit_test(poison_that_ir_tolerates_is_found_undefined),
        cmocka_unit_test(what_c_cannot_say_is_refused),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
