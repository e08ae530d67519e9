#include "mutators/configuration/contents.h"
#include "mutators/configuration/pipeline.h"
#include "mutators/mutate.h"
#include "oracles/check.h"
#include "oracles/options.h"
#include "tests/support/testing.h"

static void assert_usable(const struct config *config) {
    g_autoptr(GError) error = NULL;
    g_autofree char *line = config_format(config), *refusal = pipeline_refusal(config->passes);
    if (refusal || !check_config(config, &error))
        fail_msg("%s: %s", line, refusal ? refusal : error->message);
}

TEST(llvm_knows_every_listed_pass) {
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

TEST(drawn_configurations_are_usable) {
    uint64_t seed = test_seed();
    struct mutate_options options = mutate_defaults();
    for (unsigned i = 0; i < 80; i++) {
        g_autoptr(GBytes) text = generate_case(seed + i, &options);
        struct case_header header;
        assert_true(source_header("case", text, &header, NULL) && header.has_config);
        assert_usable(&header.config);
    }
}

TEST(pass_names_drop_adaptors_and_parameters) {
    g_auto(GStrv) names =
        pipeline_pass_names("function(sroa<modify-cfg>,loop(indvars),loop-unroll<O3>),default<O2>");
    g_autofree char *joined = g_strjoinv(" ", names);
    assert_string_equal(joined, "sroa indvars loop-unroll default<O2>");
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
        cmocka_unit_test(drawn_configurations_are_usable),
        cmocka_unit_test(pass_names_drop_adaptors_and_parameters),
        cmocka_unit_test(contents_leave_out_what_is_not_optimized),
        cmocka_unit_test(a_type_test_gets_its_lowering),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
