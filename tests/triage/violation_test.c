// From a violation of refinement to its finding, against faults planted in what the passes made.
#include "tests/support/testing.h"

#include "harness/triage/identity.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/entry.h"
#include "ir/case/directives.h"
#include "ir/instructions.h"
#include "support/files.h"

// Only instcombine makes these of the cases below, so the faults are its own.
static void plant(LLVMModuleRef module, G_GNUC_UNUSED void *context) {
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef made = all->pdata[i];
        if (ir_opcode(made) == LLVMShl)
            ir_set_flags(made, FLAG_NSW);
        else if (ir_opcode(made) == LLVMLShr)
            ir_set_flags(made, FLAG_EXACT);
        else if (ir_opcode(made) == LLVMAnd)
            LLVMSetOperand(made, 1, LLVMGetOperand(made, 0));
    }
}

static struct reduce_options planted_options(void) {
    struct reduce_options options = reduce_defaults();
    options.check.on_optimized = plant;
    return options;
}

#define CONFIG                                                                                     \
    "; config: passes=function(sroa,instcombine<no-verify-fixpoint>,dce) codegen=O1 "              \
    "cpu=x86-64-v2\n"

static GBytes *function_with(const char *type, const char *operation) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    CONFIG "declare void @note(T)\n"
                           "define T @bystander(T %%x) {\n"
                           "  %%r = add T %%x, 0\n"
                           "  ret T %%r\n"
                           "}\n"
                           "define void @work(T %%x, T %%y, ptr %%out) {\n"
                           "  %%slot = alloca T\n"
                           "  store T %%x, ptr %%slot\n"
                           "  call void @note(T %%y)\n"
                           "  %%a = load T, ptr %%slot\n"
                           "  %%b = xor T %%a, %%y\n"
                           "  %%c = %s T %%b, 8\n"
                           "  %%d = sub T %%y, %%c\n"
                           "  store T %%d, ptr %%out\n"
                           "  ret void\n"
                           "}\n",
                    operation);
    g_string_replace(text, "T", type, 0);
    return text_bytes(text->str);
}

static finding *triage_function(const char *type, const char *operation) {
    const struct reduce_options options = planted_options();
    g_autoptr(GBytes) source = function_with(type, operation);
    return triage("case", source, &options);
}

static void assert_bare(const finding *found, const char *instruction) {
    g_autofree char *text = source_text(found->source);
    assert_int_equal(found->ending, REDUCE_FINISHED);
    assert_string_equal(found->blame.pass, "instcombine");
    assert_string_equal(found->result->config.passes, "instcombine<no-verify-fixpoint>");
    assert_string_equal(found->result->config.cpu, "x86-64");
    if (found->instructions != 2 || !strstr(text, instruction) ||
        g_regex_match_simple("main|declare|global", text, 0, 0))
        fail_msg("not the bare function:\n%s", text);
}

TEST(each_fault_has_one_bucket_of_its_own) {
    g_autoptr(finding) shift = triage_function("i64", "mul");
    g_autoptr(finding) narrow = triage_function("i16", "mul");
    g_autoptr(finding) division = triage_function("i64", "udiv");
    g_autoptr(finding) remainder = triage_function("i64", "urem");
    assert_bare(shift, "mul i32 %a1, ");
    assert_bare(division, "udiv i32 %a1, ");
    assert_bare(remainder, "urem i32 %a1, ");
    assert_non_null(
        strstr(shift->title, "wrong code: instcombine puts nsw on shl: more poisonous"));
    assert_non_null(strstr(remainder->title, "wrong code: instcombine on urem: wrong result"));
    assert_string_equal(shift->id, narrow->id);
    assert_string_not_equal(shift->id, division->id);
    assert_string_not_equal(shift->id, remainder->id);
    assert_string_not_equal(division->id, remainder->id);
}

// The machine code is right: only the interpreter sees that poison is printed.
TEST(a_violation_in_main_loses_its_main) {
    g_autoptr(GBytes) source =
        text_bytes(CONFIG "@input = internal global i32 2000000000\n"
                          "@format = private constant [4 x i8] c\"%d\\0A\\00\"\n"
                          "declare i32 @printf(ptr, ...)\n"
                          "define i32 @main() {\n"
                          "  %x = load volatile i32, ptr @input\n"
                          "  %y = mul i32 %x, 8\n"
                          "  call i32 (ptr, ...) @printf(ptr @format, i32 %y)\n"
                          "  ret i32 0\n"
                          "}\n");
    const struct reduce_options options = planted_options();
    g_autoptr(check_result) first = check_source("case", source, &options.check);
    assert_non_null(first->example);
    assert_string_equal(first->example->function, "main");
    g_autoptr(finding) found = triage("case", source, &options);
    assert_bare(found, "mul i32 %a1, ");
    g_autoptr(finding) searched = triage_function("i32", "mul");
    assert_string_equal(found->id, searched->id);
}

static void crash_on_subtraction(enum stage stage, LLVMModuleRef module,
                                 G_GNUC_UNUSED void *context) {
    g_autoptr(GPtrArray) all = stage == STAGE_CODEGEN ? ir_all_instructions(module) : NULL;
    for (unsigned i = 0; all && i < all->len; i++) {
        if (ir_opcode(all->pdata[i]) == LLVMSub)
            abort();
    }
}

TEST(a_crash_does_not_slide_into_a_violation) {
    struct reduce_options options = planted_options();
    options.check.on_stage = crash_on_subtraction;
    g_autoptr(GBytes) source = function_with("i32", "mul");
    g_autoptr(finding) found = triage("case", source, &options);
    assert_int_equal(found->result->verdict, VERDICT_COMPILER_CRASH);
    assert_int_equal(found->blame.stage, BLAME_BACK_END);
}

static void record(const char *folder, const char *type, const char *operation) {
    const struct reduce_options options = planted_options();
    g_autoptr(GBytes) source = function_with(type, operation);
    g_autoptr(check_result) result = check_source("case", source, &options.check);
    assert_true(buckets_record(folder, source, result, NULL, NULL));
}

static unsigned reduce_new(const char *folder) {
    const struct reduce_options options = planted_options();
    unsigned count = 0;
    while (buckets_triage_next(folder, &options, true, NULL) == TRIAGE_WORKED)
        count++;
    return count;
}

TEST(a_fault_without_a_cure_is_known_by_its_reduced_case) {
    g_autofree char *folder = g_dir_make_tmp("diverge-XXXXXX", NULL);
    record(folder, "i32", "mul");
    assert_int_equal(reduce_new(folder), 1);
    record(folder, "i8", "mul");
    assert_int_equal(reduce_new(folder), 1);
    record(folder, "i32", "udiv");
    assert_int_equal(reduce_new(folder), 1);
    g_autoptr(GPtrArray) buckets = buckets_list(folder);
    assert_int_equal(buckets->len, 2);
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *filed = buckets->pdata[i];
        assert_int_equal(entry_count(&filed->entry), strstr(filed->title, "shl") ? 2 : 1);
        assert_non_null(strstr(filed->example, "target: returns i32 poison"));
    }
    remove_tree(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_has_one_bucket_of_its_own),
        cmocka_unit_test(a_violation_in_main_loses_its_main),
        cmocka_unit_test(a_crash_does_not_slide_into_a_violation),
        cmocka_unit_test(a_fault_without_a_cure_is_known_by_its_reduced_case),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
