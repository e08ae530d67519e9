// Pairs of a source and a target whose answer follows from LangRef.
#include "ir/instructions.h"
#include "ir/libllvm/capabilities.h"
#include "ir/statepoints.h"
#include "oracles/refinement/modules.h"
#include "support/rng.h"
#include "tests/support/testing.h"

enum { INPUTS = 4000 };

typedef bool expectation(const char *name, const refinement *result);

static void check_pairs(const char *path, expectation *holds) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(ir_case) parsed = parse_valid(text);
    g_autoptr(GArray) pairs = source_target_pairs(parsed->module);
    assert_true(pairs->len > 10);
    const struct refinement_options options = {INPUTS, module_has_statepoints(parsed->module)};
    unsigned failures = 0;
    for (unsigned i = 0; i < pairs->len; i++) {
        const struct function_pair *pair = &g_array_index(pairs, struct function_pair, i);
        g_autoptr(refinement) result = refine_function(pair->source, pair->target, &options);
        if (holds(ir_name(pair->source), result))
            continue;
        failures++;
        g_autofree char *example =
            result->example ? counterexample_text(result->example, "  ") : g_strdup("");
        print_error("@%s: %s: %s\n%s", ir_name(pair->source), verdict_name(result->verdict),
                    result->reason ? result->reason : "", example);
    }
    assert_int_equal(failures, 0);
}

static bool has_named_violation(const char *name, const refinement *result) {
    return result->example &&
           g_str_has_prefix(name + strlen("src_"), violation_name(result->example->violation));
}

static bool agrees(G_GNUC_UNUSED const char *name, const refinement *result) {
    return result->verdict == VERDICT_AGREE && result->compared;
}

static bool is_not_accused(G_GNUC_UNUSED const char *name, const refinement *result) {
    return result->verdict != VERDICT_WRONG_CODE;
}

TEST(wrong_targets_get_a_counterexample) {
    check_pairs("tests/refinement/data/wrong.ll", has_named_violation);
    check_pairs("tests/refinement/data/deopt_wrong.ll", has_named_violation);
}

TEST(right_targets_agree) {
    check_pairs("tests/refinement/data/right.ll", agrees);
    check_pairs("tests/refinement/data/deopt_right.ll", agrees);
}

TEST(doubtful_targets_are_not_accused) {
    check_pairs("tests/refinement/data/open.ll", is_not_accused);
}

static refinement *refine_text(const char *text, unsigned inputs) {
    g_autoptr(ir_case) parsed = parse_valid(text);
    return refine_function(LLVMGetNamedFunction(parsed->module, "src"),
                           LLVMGetNamedFunction(parsed->module, "tgt"),
                           &(struct refinement_options){.inputs = inputs});
}

TEST(a_small_space_is_exhausted_with_poison) {
    g_autoptr(refinement) result = refine_text("define i4 @src(i4 %a, i1 %b) { ret i4 %a }\n"
                                               "define i4 @tgt(i4 %a, i1 %b) { ret i4 %a }",
                                               INPUTS);
    assert_true(result->is_exhaustive);
    assert_int_equal(result->tried, 17 * 3);
}

TEST(memory_is_never_exhausted) {
    g_autoptr(refinement) result =
        refine_text("@g = global i64 0\n"
                    "define i64 @src(i1 %b) { %v = load i64, ptr @g\n ret i64 %v }\n"
                    "define i64 @tgt(i1 %b) { %v = load i64, ptr @g\n ret i64 %v }",
                    INPUTS);
    assert_int_equal(result->verdict, VERDICT_AGREE);
    assert_false(result->is_exhaustive);
}

// Each target is wrong in a way that no run shows.
TEST(what_runs_cannot_compare_is_never_exhausted) {
    static const char *const pairs[] = {
        "define i8 @src() { %f = freeze i8 poison\n %r = mul i8 %f, %f\n ret i8 %r }\n"
        "define i8 @tgt() { ret i8 2 }",
        "@text = constant [2 x i8] c\"aa\"\n"
        "define ptr @src() { ret ptr @text }\n"
        "define ptr @tgt() { ret ptr getelementptr (i8, ptr @text, i64 1) }",
        "@state = internal global i8 0\n"
        "define i8 @src() { %v = load i8, ptr @state\n store i8 1, ptr @state\n ret i8 %v }\n"
        "define i8 @tgt() { ret i8 0 }",
        "define void @src() { fence seq_cst\n ret void }\n"
        "define void @tgt() { ret void }",
        "define void @src() { %p = alloca i8\n store volatile i8 0, ptr %p\n ret void }\n"
        "define void @tgt() { ret void }",
        "define i8 @src(i8 %a) { %r = udiv i8 1, %a\n ret i8 %r }\n"
        "define i8 @tgt(i8 %a) speculatable { %r = udiv i8 1, %a\n ret i8 %r }",
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(refinement) result = refine_text(pairs[i], INPUTS);
        assert_false(result->is_exhaustive);
    }
}

TEST(an_internal_global_may_be_renamed) {
    g_autoptr(ir_case) before = parse_valid("@old = internal global i8 0\n"
                                            "define ptr @f() { ret ptr @old }");
    LLVMModuleRef after = LLVMCloneModule(before->module);
    LLVMSetValueName2(LLVMGetNamedGlobal(after, "old"), "new", strlen("new"));
    g_autoptr(refinement) result =
        refine_function(LLVMGetNamedFunction(before->module, "f"), LLVMGetNamedFunction(after, "f"),
                        &(struct refinement_options){.inputs = INPUTS});
    LLVMDisposeModule(after);
    assert_int_equal(result->verdict, VERDICT_NONDETERMINISTIC);
}

TEST(a_source_that_is_never_defined_does_not_agree) {
    g_autoptr(refinement) result = refine_text("define i8 @src(i8 %a) { unreachable }\n"
                                               "define i8 @tgt(i8 %a) { ret i8 0 }",
                                               INPUTS);
    assert_int_equal(result->verdict, VERDICT_UNDEFINED);
}

// The target is wrong for one argument in 2^32, which neither function holds as a constant.
TEST(the_search_climbs_to_a_hidden_value) {
    struct rng rng = {test_seed()};
    for (int i = 0; i < 20; i++) {
        const int32_t addend = (int32_t)rng_next(&rng), sum = (int32_t)rng_next(&rng);
        g_autofree char *text =
            g_strdup_printf("define i1 @src(i32 noundef %%a) { ret i1 false }\n"
                            "define i1 @tgt(i32 noundef %%a) {\n"
                            "  %%s = add i32 %%a, %d\n  %%c = icmp eq i32 %%s, %d\n  ret i1 %%c\n}",
                            addend, sum);
        g_autoptr(refinement) result = refine_text(text, INPUTS);
        assert_non_null(result->example);
        g_autofree char *wanted =
            g_strdup_printf("i32 %%a = %d", (int32_t)((uint32_t)sum - (uint32_t)addend));
        assert_true(g_str_has_prefix(result->example->arguments[0], wanted));
    }
}

TEST(a_counterexample_survives_packing) {
    g_autoptr(refinement) result =
        refine_text("define i8 @src(i8 %a) { %r = add i8 %a, 1\n ret i8 %r }\n"
                    "define i8 @tgt(i8 %a) { %r = add nsw i8 %a, 1\n ret i8 %r }",
                    INPUTS);
    assert_non_null(result->example);
    assert_string_equal(result->example->origin, "%r = add nsw i8 %a, 1");
    g_autoptr(GBytes) packed = counterexample_pack(result->example);
    counterexample *copy = counterexample_unpack(packed);
    g_autofree char *before = counterexample_text(result->example, "");
    g_autofree char *after = counterexample_text(copy, "");
    counterexample_free(copy);
    assert_non_null(strstr(before, "i8 %a = 127"));
    assert_string_equal(before, after);
}

TEST(a_lifetime_marker_off_its_alloca_matters_before_it_runs) {
    if (llvm_has(HAS_UNSIZED_LIFETIMES))
        skip(); // The verifier refuses it.
    g_autoptr(refinement) result =
        refine_text("declare void @lend(ptr)\n"
                    "define void @src() {\n  %slot = alloca i32\n  call void @lend(ptr %slot)\n"
                    "  %same = select i1 true, ptr %slot, ptr null\n"
                    "  call void @llvm.lifetime.start.p0(i64 4, ptr %same)\n  ret void\n}\n"
                    "define void @tgt() {\n  %slot = alloca i32\n  call void @lend(ptr %slot)\n"
                    "  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)\n  ret void\n}\n",
                    INPUTS);
    assert_int_equal(result->verdict, VERDICT_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_targets_get_a_counterexample),
        cmocka_unit_test(right_targets_agree),
        cmocka_unit_test(doubtful_targets_are_not_accused),
        cmocka_unit_test(a_small_space_is_exhausted_with_poison),
        cmocka_unit_test(memory_is_never_exhausted),
        cmocka_unit_test(what_runs_cannot_compare_is_never_exhausted),
        cmocka_unit_test(an_internal_global_may_be_renamed),
        cmocka_unit_test(a_source_that_is_never_defined_does_not_agree),
        cmocka_unit_test(the_search_climbs_to_a_hidden_value),
        cmocka_unit_test(a_lifetime_marker_off_its_alloca_matters_before_it_runs),
        cmocka_unit_test(a_counterexample_survives_packing),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
