// Every mutator of the lane applies somewhere, changes the function, and leaves it valid.
#include "ir/case/pipeline.h"
#include "ir/fingerprint.h"
#include "ir/instructions.h"
#include "mutators/lane/shapes/shapes.h"
#include "tests/support/testing.h"

enum { TRIES = 60, STACKED_TRIES = 400 };

static ir_case *parse_samples(void) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("tests/lane/data/functions.ll", &text, NULL, NULL));
    return parse_valid(text);
}

static GPtrArray *definitions(LLVMModuleRef module) {
    GPtrArray *functions = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function))
            g_ptr_array_add(functions, function);
    }
    return functions;
}

static void expect_valid(LLVMValueRef mutant, const char *by) {
    char *text = LLVMPrintValueToString(mutant);
    if (LLVMVerifyFunction(mutant, LLVMPrintMessageAction) || strstr(text, " undef"))
        fail_msg("%s made\n%s", by, text);
    LLVMDisposeMessage(text);
}

TEST(each_mutator_changes_functions_and_keeps_them_valid) {
    g_autoptr(ir_case) samples = parse_samples();
    LLVMModuleRef donor = LLVMCloneModule(samples->module);
    g_autoptr(GPtrArray) parents = definitions(samples->module);
    g_autoptr(lane_mutator) mutator =
        lane_mutator_new(samples->module, LLVMGetNamedFunction(donor, "arithmetic"), test_seed());
    for (unsigned index = 0; index < lane_mutator_count(); index++) {
        unsigned changed = 0;
        for (unsigned i = 0; i < parents->len * TRIES; i++) {
            LLVMValueRef parent = parents->pdata[i / TRIES];
            lane_mutator_aim(mutator, parent, NULL);
            LLVMValueRef mutant = lane_mutant_by(mutator, index, "mutant");
            if (!mutant)
                continue;
            expect_valid(mutant, lane_mutator_name(index));
            changed += function_fingerprint(mutant) != function_fingerprint(parent);
            LLVMDeleteFunction(mutant);
        }
        if (!changed)
            fail_msg("%s never applied", lane_mutator_name(index));
    }
    LLVMDisposeModule(donor);
}

TEST(stacked_mutations_are_valid_and_vary_on_every_kind_of_code) {
    g_autoptr(ir_case) samples = parse_samples();
    g_autoptr(GPtrArray) parents = definitions(samples->module);
    g_autoptr(lane_mutator) mutator =
        lane_mutator_new(samples->module, parents->pdata[0], test_seed());
    for (unsigned i = 0; i < parents->len; i++) {
        g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
        lane_mutator_aim(mutator, parents->pdata[i], NULL);
        for (unsigned try = 0; try < STACKED_TRIES; try++) {
            LLVMValueRef mutant = lane_mutant(mutator, "mutant");
            expect_valid(mutant, ir_name(parents->pdata[i]));
            g_hash_table_add(distinct, GSIZE_TO_POINTER(function_fingerprint(mutant)));
            LLVMDeleteFunction(mutant);
        }
        assert_in_range(g_hash_table_size(distinct), STACKED_TRIES / 2, STACKED_TRIES);
    }
}

TEST(each_shape_gives_valid_and_varied_functions_and_real_passes) {
    struct rng rng = {test_seed()};
    for (unsigned shape = 0; shape < shape_count(); shape++) {
        g_autoptr(ir_case) empty = case_new();
        g_autoptr(lane_mutator) mutator = lane_mutator_new(empty->module, NULL, rng_next(&rng));
        g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
        for (unsigned try = 0; try < STACKED_TRIES; try++) {
            LLVMValueRef function = shape_function(mutator, shape, "generated");
            if (LLVMVerifyFunction(function, LLVMPrintMessageAction))
                fail_msg("%s made\n%s", shape_name(shape), LLVMPrintValueToString(function));
            g_hash_table_add(distinct, GSIZE_TO_POINTER(function_fingerprint(function)));
            LLVMDeleteFunction(function);
        }
        assert_in_range(g_hash_table_size(distinct), STACKED_TRIES / 2, STACKED_TRIES);
        for (unsigned try = 0; try < TRIES; try++) {
            g_autofree char *passes = shape_passes(shape, &rng);
            if (!pipeline_parses(passes))
                fail_msg("%s does not parse", passes);
        }
    }
}

TEST(a_simpler_function_is_valid) {
    g_autoptr(ir_case) samples = parse_samples();
    g_autoptr(GPtrArray) parents = definitions(samples->module);
    g_autoptr(lane_mutator) mutator = lane_mutator_new(samples->module, NULL, test_seed());
    for (unsigned i = 0; i < parents->len; i++) {
        unsigned changed = 0;
        lane_mutator_aim(mutator, parents->pdata[i], NULL);
        for (unsigned way = 0; way < lane_simpler_count(mutator); way++) {
            LLVMValueRef simpler = lane_simpler(mutator, way, "simpler");
            if (!simpler)
                continue;
            expect_valid(simpler, ir_name(parents->pdata[i]));
            changed += function_fingerprint(simpler) != function_fingerprint(parents->pdata[i]);
            LLVMDeleteFunction(simpler);
        }
        assert_true(changed > 0);
    }
}

TEST(a_copy_is_the_same_function) {
    g_autoptr(ir_case) samples = parse_samples();
    g_autoptr(GPtrArray) parents = definitions(samples->module);
    g_autoptr(lane_mutator) mutator = lane_mutator_new(samples->module, NULL, 0);
    for (unsigned i = 0; i < parents->len; i++) {
        lane_mutator_aim(mutator, parents->pdata[i], NULL);
        assert_int_equal(function_fingerprint(lane_copy(mutator, "copy")),
                         function_fingerprint(parents->pdata[i]));
    }
}

TEST(outlines_are_the_same_in_another_context) {
    g_autoptr(ir_case) one = parse_samples(), other = parse_samples();
    g_autoptr(GPtrArray) ours = definitions(one->module), theirs = definitions(other->module);
    struct outline first, second;
    for (unsigned i = 0; i < ours->len * ours->len; i++) {
        outline_function(&first, ours->pdata[i / ours->len]);
        outline_function(&second, theirs->pdata[i % ours->len]);
        assert_int_equal(first.hash == second.hash, i / ours->len == i % ours->len);
    }
}

TEST(a_coroutine_is_not_mutated) {
    g_autoptr(ir_case) parsed = parse_valid("declare i32 @llvm.coro.size.i32()\n"
                                            "define i32 @f() presplitcoroutine {\n"
                                            "  %size = call i32 @llvm.coro.size.i32()\n"
                                            "  ret i32 %size\n}\n");
    g_autoptr(lane_mutator) mutator = lane_mutator_new(parsed->module, NULL, test_seed());
    lane_mutator_aim(mutator, LLVMGetNamedFunction(parsed->module, "f"), NULL);
    assert_non_null(lane_copy(mutator, "copy"));
    assert_null(lane_mutant(mutator, "mutant"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mutator_changes_functions_and_keeps_them_valid),
        cmocka_unit_test(stacked_mutations_are_valid_and_vary_on_every_kind_of_code),
        cmocka_unit_test(each_shape_gives_valid_and_varied_functions_and_real_passes),
        cmocka_unit_test(a_simpler_function_is_valid),
        cmocka_unit_test(a_copy_is_the_same_function),
        cmocka_unit_test(a_coroutine_is_not_mutated),
        cmocka_unit_test(outlines_are_the_same_in_another_context),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
