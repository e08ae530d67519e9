#include "ir/instructions.h"
#include "mutators/engine/engine.h"
#include "mutators/engine/repair.h"
#include "mutators/toolkit/trace_map.h"
#include "tests/support/testing.h"

// `body` computes %r from %x, which is 100, and %zero. Returns the repaired case.
static ir_case *repaired(const char *body) {
    g_autofree char *text = g_strdup_printf("@x = global i8 100\n@zero = global i8 0\n"
                                            "define i32 @main() {\n"
                                            "  %%x = load i8, ptr @x\n"
                                            "  %%zero = load i8, ptr @zero\n%s\n"
                                            "  %%status = zext i8 %%r to i32\n"
                                            "  ret i32 %%status\n}\n",
                                            body);
    ir_case *source = parse_valid(text);
    struct rng rng = {test_seed()};
    struct mutate_options options = mutate_defaults();
    struct engine engine;
    engine_start(&engine, source, NULL, &rng, &options);
    engine.m.module = source->module;
    engine.m.traced = trace_map_new(source->module, NULL, source->module);

    g_autoptr(execution) before = version_of(source->module).run;
    assert_int_equal(before->verdict, VERDICT_UNDEFINED);
    assert_true(repair(&engine.m, before));
    assert_verifies(source->module);
    g_autoptr(execution) after = version_of(source->module).run;
    assert_int_equal(after->verdict, VERDICT_AGREE);
    trace_map_free(engine.m.traced);
    engine_clear(&engine);
    return source;
}

TEST(only_the_broken_flag_goes) {
    g_autoptr(ir_case) source = repaired("%sum = add nsw i8 %x, %x\n%r = lshr exact i8 %sum, 1");
    assert_int_equal(ir_flags(named_instruction(source->module, "sum")) & FLAG_NSW, 0);
    assert_int_equal(ir_flags(named_instruction(source->module, "r")), FLAG_EXACT);
}

TEST(operands_are_brought_into_range) {
    case_free(repaired("%r = udiv i8 %x, %zero"));
    case_free(repaired("%r = shl i8 1, %x"));
}

TEST(false_promises_go) {
    case_free(repaired("%r = load i8, ptr @x, !range !{i8 0, i8 5}"));
    case_free(repaired("%c = icmp eq i8 %x, 1\ncall void @llvm.assume(i1 %c)\n%r = add i8 %x, 1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_broken_flag_goes),
        cmocka_unit_test(operands_are_brought_into_range),
        cmocka_unit_test(false_promises_go),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
