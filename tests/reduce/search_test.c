// Whole reductions, against faults planted in the code generator's input.
#include "harness/reduce/reduce.h"
#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "tests/reduce/samples.h"

#include <stdlib.h>

typedef void fault(LLVMValueRef instruction);

static fault *planted;

static void plant(enum stage stage, LLVMModuleRef module, G_GNUC_UNUSED void *context) {
    if (stage != STAGE_CODEGEN)
        return;
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0; i < all->len; i++)
        planted(all->pdata[i]);
}

static void forget_relocation_in_pad(LLVMValueRef instruction) {
    if (!ir_is_relocate(instruction) || !LLVMIsALandingPadInst(LLVMGetOperand(instruction, 0)))
        return;
    g_autoptr(GPtrArray) live = ir_bundle(statepoint_of(instruction), "gc-live");
    LLVMReplaceAllUsesWith(instruction, live->pdata[relocate_derived_index(instruction)]);
}

static void crash_on_musttail(LLVMValueRef instruction) {
    if (ir_is_musttail(instruction))
        abort();
}

// The second crash is much easier to keep.
static void crash_in_two_ways(LLVMValueRef instruction) {
    if (LLVMIsAShuffleVectorInst(instruction))
        abort();
    if (LLVMIsAReturnInst(instruction))
        raise(SIGSEGV);
}

static void hang_on_shuffle(LLVMValueRef instruction) {
    for (volatile bool spin = LLVMIsAShuffleVectorInst(instruction); spin;)
        continue;
}

static void no_fault(G_GNUC_UNUSED LLVMValueRef instruction) {
}

static struct reduce_options options_with(fault *wanted) {
    static struct config config;
    config = config_default();
    config_parse(&config, "passes=none codegen=O0", NULL);
    planted = wanted;
    struct reduce_options options = reduce_defaults();
    options.check.config = &config;
    options.check.on_stage = plant;
    return options;
}

static reduction *reduce_sample(const char *name, const struct reduce_options *options) {
    g_autoptr(GBytes) source = read_sample(name);
    return reduce(name, source, options);
}

static void assert_reduced(const reduction *done, enum verdict verdict, unsigned most) {
    assert_int_equal(done->ending, REDUCE_FINISHED);
    assert_int_equal(done->result->verdict, verdict);
    assert_true(done->repeatable);
    assert_lacks(done->best, "\\bundef\\b|[%@]\\d");
    if (done->instructions > most)
        assert_lacks(done->best, "define");
}

TEST(wrong_code_comes_down_to_its_cause) {
    const struct reduce_options options = options_with(divide_unsigned);
    g_autoptr(reduction) done = reduce_sample("loop", &options);
    assert_reduced(done, VERDICT_WRONG_CODE, 3);
    assert_matches(done->best, "sdiv i32");
    assert_matches(done->best, "^; config: passes=none codegen=O0");
    assert_lacks(done->best, "phi|i13|x i16|nsw|!");
}

TEST(a_statepoint_keeps_only_the_reference_at_fault) {
    const struct reduce_options options = options_with(forget_relocation_in_pad);
    g_autoptr(reduction) done = reduce_sample("statepoint", &options);
    assert_reduced(done, VERDICT_WRONG_CODE, 12);
    assert_matches(done->best, "\"gc-live\"\\(ptr addrspace\\(1\\) %v\\d\\)");
    assert_matches(done->best, "elementtype\\(void \\(\\)\\)");
    assert_lacks(done->best, "deopt|gc.result|noinline");
}

TEST(a_crash_loses_what_it_does_not_need) {
    const struct reduce_options options = options_with(crash_on_musttail);
    g_autoptr(reduction) done = reduce_sample("calls", &options);
    assert_reduced(done, VERDICT_COMPILER_CRASH, 3);
    assert_matches(done->best, "musttail call void @\\w+\\(\\)");
    assert_lacks(done->best, "tailcc");
}

TEST(a_crash_does_not_become_another) {
    const struct reduce_options options = options_with(crash_in_two_ways);
    g_autoptr(reduction) done = reduce_sample("loop", &options);
    assert_reduced(done, VERDICT_COMPILER_CRASH, 3);
    assert_matches(done->best, "shufflevector <1 x i32>");
}

TEST(a_hang_is_reduced) {
    struct reduce_options options = options_with(hang_on_shuffle);
    options.check.compile_ms = 60;
    g_autoptr(reduction) done = reduce_sample("loop", &options);
    assert_reduced(done, VERDICT_COMPILER_HANG, 3);
    assert_matches(done->best, "shufflevector");
}

TEST(a_module_without_main_is_reduced) {
    const struct reduce_options options = options_with(crash_on_musttail);
    g_autoptr(GBytes) source = text_bytes("declare i64 @next(i64)\n"
                                          "define i64 @step(i64 %x) {\n"
                                          "  %y = mul i64 %x, %x\n"
                                          "  %z = musttail call i64 @next(i64 %y)\n"
                                          "  ret i64 %z\n"
                                          "}\n");
    g_autoptr(reduction) done = reduce("library", source, &options);
    assert_reduced(done, VERDICT_COMPILER_CRASH, 2);
    assert_lacks(done->best, "i64 %|@next");
}

static void crash_on_passing_double(LLVMValueRef instruction) {
    if (ir_is_call(instruction) && LLVMGetNumArgOperands(instruction) &&
        LLVMTypeOf(LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1)) ==
            LLVMDoubleTypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction))))
        abort();
}

TEST(a_library_function_loses_its_name_with_its_signature) {
    const struct reduce_options options = options_with(crash_on_passing_double);
    g_autoptr(GBytes) source = text_bytes("declare i32 @printf(ptr, ...)\n"
                                          "define void @show(ptr %format, double %x) {\n"
                                          "  call i32 (ptr, ...) @printf(ptr %format, double %x)\n"
                                          "  ret void\n"
                                          "}\n");
    g_autoptr(reduction) done = reduce("library", source, &options);
    assert_matches(done->best, "declare void @f\\d\\(double\\)");
}

TEST(the_result_does_not_depend_on_the_jobs) {
    struct reduce_options options = options_with(divide_unsigned);
    g_autoptr(reduction) alone = reduce_sample("loop", &options);
    options.jobs = 3;
    g_autoptr(reduction) together = reduce_sample("loop", &options);
    assert_true(g_bytes_equal(alone->best, together->best));

    g_autoptr(reduction) again = reduce("again", alone->best, &options);
    assert_true(g_bytes_equal(alone->best, again->best));
}

static void interrupt_once_smaller(const struct reduce_progress *progress, void *flag) {
    if (progress->instructions < progress->original_instructions)
        *(sig_atomic_t *)flag = true;
}

TEST(an_interrupt_keeps_the_best_so_far) {
    sig_atomic_t interrupted = false;
    struct reduce_options options = options_with(divide_unsigned);
    options.interrupted = options.context = &interrupted;
    options.on_progress = interrupt_once_smaller;
    g_autoptr(reduction) done = reduce_sample("loop", &options);
    assert_int_equal(done->ending, REDUCE_INTERRUPTED);
    assert_int_equal(done->result->verdict, VERDICT_WRONG_CODE);
    assert_in_range(done->instructions, 4, done->original_instructions - 1);
}

static bool has_vector(GBytes *candidate, G_GNUC_UNUSED const check_result *result,
                       G_GNUC_UNUSED void *context) {
    return text_matches(candidate, "shufflevector");
}

TEST(a_result_that_is_not_confirmed_is_taken_back) {
    struct reduce_options options = options_with(divide_unsigned);
    options.confirms = has_vector;
    g_autoptr(reduction) done = reduce_sample("loop", &options);
    assert_reduced(done, VERDICT_WRONG_CODE, 8);
    assert_matches(done->best, "shufflevector");
}

TEST(a_case_without_the_failure_is_left_alone) {
    struct reduce_options options = options_with(no_fault);
    g_autoptr(reduction) agrees = reduce_sample("loop", &options);
    assert_int_equal(agrees->ending, REDUCE_NOT_FAILING);
    assert_int_equal(agrees->result->verdict, VERDICT_AGREE);

    options = options_with(divide_unsigned);
    options.failure = &(struct failure){.verdict = VERDICT_COMPILER_CRASH};
    g_autoptr(reduction) differs = reduce_sample("loop", &options);
    assert_int_equal(differs->ending, REDUCE_NOT_FAILING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_code_comes_down_to_its_cause),
        cmocka_unit_test(a_statepoint_keeps_only_the_reference_at_fault),
        cmocka_unit_test(a_crash_loses_what_it_does_not_need),
        cmocka_unit_test(a_crash_does_not_become_another),
        cmocka_unit_test(a_hang_is_reduced),
        cmocka_unit_test(a_module_without_main_is_reduced),
        cmocka_unit_test(a_library_function_loses_its_name_with_its_signature),
        cmocka_unit_test(the_result_does_not_depend_on_the_jobs),
        cmocka_unit_test(an_interrupt_keeps_the_best_so_far),
        cmocka_unit_test(a_result_that_is_not_confirmed_is_taken_back),
        cmocka_unit_test(a_case_without_the_failure_is_left_alone),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
