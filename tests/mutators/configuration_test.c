#include "ir/case/pipeline.h"
#include "ir/libllvm/library.h"
#include "mutators/configuration/contents.h"
#include "mutators/configuration/pipeline.h"
#include "mutators/engine/mutate.h"
#include "oracles/check/check.h"
#include "oracles/check/options.h"
#include "tests/support/testing.h"

static void assert_usable(const struct config *config) {
    g_autoptr(GError) error = NULL;
    g_autofree char *line = config_format(config), *refusal = pipeline_refusal(config->passes);
    if (refusal || !check_config(config, &error))
        fail_msg("%s: %s", line, refusal ? refusal : error->message);
}

// A pass that LLVM lacks is skipped, so a misspelt one would go unnoticed. LLVM 22 has them all.
TEST(llvm_knows_every_listed_pass) {
    if (llvm_major() != 22)
        skip();
#define MODULE(text) text
#define CGSCC(text) "cgscc(" text ")"
#define FUNCTION(text) "function(" text ")"
#define LOOP(text) "function(loop(" text "))"
#define LOOP_WITH_MEMORY(text) "function(loop-mssa(" text "))"
#define PASS(text, level, weight, needs) level(text) ","
    struct config config = config_default();
    const char *all =
#include "mutators/configuration/passes.def"
        "verify";
    assert_true(config_set(&config, "passes", all, NULL));
    assert_usable(&config);
}

TEST(an_unknown_pass_or_parameter_does_not_parse) {
    assert_true(pipeline_parses("function(sroa<modify-cfg>,loop(indvars))"));
    assert_false(pipeline_parses("function(no-such-pass)"));
    assert_false(pipeline_parses("function(sroa<no-such-parameter>)"));
}

TEST(every_suited_pipeline_is_usable_and_names_a_mutator) {
    static const char *const rows[][2] = {
#define SUITS(mutator, passes) {mutator, passes},
#include "mutators/configuration/suits.def"
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        unsigned index = 0;
        while (index < mutator_count() && !g_str_equal(mutator_name(index), rows[i][0]))
            index++;
        assert_true(index < mutator_count());
        g_autofree char *all = g_strdelimit(g_strdup(rows[i][1]), "|", ',');
        assert_true(pipeline_parses(all));
    }
}

TEST(debug_information_changes_no_verdict) {
    g_autoptr(GBytes) source = text_bytes("; config: passes=debugify,default<O2>\n"
                                          "define i32 @main() {\n  ret i32 3\n}\n");
    struct check_options options = check_defaults();
    g_autoptr(check_result) result = check_source("case", source, &options);
    assert_int_equal(result->verdict, VERDICT_AGREE);
}

TEST(drawn_configurations_are_usable_and_often_ordinary) {
    unsigned ordinary = 0;
    uint64_t seed = test_seed();
    struct mutate_options options = mutate_defaults();
    for (unsigned i = 0; i < 80; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &options);
        struct case_header header;
        assert_true(source_header("case", text, &header, NULL) && header.has_config);
        assert_usable(&header.config);
        ordinary +=
            g_pattern_match_simple("default<O?>", header.config.passes) && !*header.config.flags;
    }
    assert_in_range(ordinary, 12, 60);
}

TEST(pass_names_drop_adaptors_and_parameters) {
    g_auto(GStrv) names =
        pass_features("function(sroa<modify-cfg>,loop(indvars),loop-unroll<O3>),default<O2>");
    g_autofree char *joined = g_strjoinv(" ", names);
    assert_string_equal(joined, "pass:sroa pass:indvars pass:loop-unroll pass:default<O2>");
}

TEST(contents_leave_out_what_is_not_optimized) {
    g_autoptr(ir_case) source = parse_valid("define <2 x i8> @f(<2 x i8> %x) {\n"
                                            "  %y = add <2 x i8> %x, %x\n"
                                            "  ret <2 x i8> %y\n"
                                            "}\n"
                                            "define void @g() noinline optnone {\n"
                                            "  br label %loop\n"
                                            "loop:\n"
                                            "  br label %loop\n"
                                            "}\n");
    assert_int_equal(module_contents(source->module), HAS_VECTORS | LACKS_GC);
}

TEST(a_type_test_gets_its_lowering) {
    g_autoptr(ir_case) source = parse_valid("declare i1 @llvm.type.test(ptr, metadata)");
    struct config config = config_default();
    config_set(&config, "passes", "sroa", NULL);
    pipeline_fit(&config, source->module);
    pipeline_fit(&config, source->module);
    assert_string_equal(config.passes, "lowertypetests,function(sroa)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(llvm_knows_every_listed_pass),
        cmocka_unit_test(an_unknown_pass_or_parameter_does_not_parse),
        cmocka_unit_test(every_suited_pipeline_is_usable_and_names_a_mutator),
        cmocka_unit_test(debug_information_changes_no_verdict),
        cmocka_unit_test(drawn_configurations_are_usable_and_often_ordinary),
        cmocka_unit_test(pass_names_drop_adaptors_and_parameters),
        cmocka_unit_test(contents_leave_out_what_is_not_optimized),
        cmocka_unit_test(a_type_test_gets_its_lowering),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
