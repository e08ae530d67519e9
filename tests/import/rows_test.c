// Faults in machine code that show for one rare input only.
#include "harness/reduce/reduce.h"
#include "ir/instructions.h"
#include "ir/row_table.h"
#include "tests/import/helpers.h"

// Wrong only where %sum is 0x12345678, which no constant in the code gives away as an input.
#define RARE_SELECT                                                                                \
    "  %sum = add i32 %x, 1000003\n"                                                               \
    "  %rare = icmp eq i32 %sum, 305419896\n"                                                      \
    "  %r = select i1 %rare, i32 424242, i32 %sum\n"

static const char takes_number[] = "define i32 @f(i32 %x) {\n" RARE_SELECT "  ret i32 %r\n}";

// After the passes have been judged, so only the native run can show it.
static void plant_fault(enum stage stage, LLVMModuleRef module, G_GNUC_UNUSED void *context) {
    if (stage != STAGE_CODEGEN)
        return;
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0; i < all->len; i++) {
        if (ir_opcode(all->pdata[i]) != LLVMSelect)
            continue;
        LLVMTypeRef type = LLVMTypeOf(all->pdata[i]);
        if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
            LLVMGetOperand(all->pdata[i], 1) == LLVMConstInt(type, 424242, false))
            LLVMSetOperand(all->pdata[i], 1, LLVMConstInt(type, 424243, false));
    }
}

static char *checked_driver(const char *module) {
    g_autoptr(import_result) result = import_text(module, IMPORT_TO_CHECK);
    g_autofree char *text = case_for(result, "f");
    return g_strconcat("; config: passes=none codegen=O1\n", text, NULL);
}

static void assert_found_in_a_row(const char *module) {
    g_autofree char *driver = checked_driver(module);
    assert_agrees(driver);
    g_autoptr(GBytes) source = text_bytes(driver);
    struct check_options options = check_defaults();
    options.on_stage = plant_fault;
    g_autoptr(check_result) result = check_source("case", source, &options);
    assert_int_equal(result->verdict, VERDICT_WRONG_CODE);
    const char *expected = result->expected.output->str;
    size_t at = 0;
    while (expected[at] && expected[at] == result->actual.output->str[at])
        at++;
    assert_true(g_str_has_prefix(g_strrstr_len(expected, (gssize)at, "\n"), "\nrow "));
}

TEST(a_rare_argument_reaches_machine_code) {
    assert_found_in_a_row(takes_number);
}

TEST(so_do_rare_contents_of_buffers_and_globals) {
    assert_found_in_a_row("define void @f(ptr %in, ptr %out) {\n"
                          "  %field = getelementptr i8, ptr %in, i64 12\n"
                          "  %x = load i32, ptr %field\n" RARE_SELECT
                          "  store i32 %r, ptr %out\n  ret void\n}");
    assert_found_in_a_row("@g = external global i32\n"
                          "define void @f() {\n  %x = load i32, ptr @g\n" RARE_SELECT
                          "  store i32 %r, ptr @g\n  ret void\n}");
}

TEST(a_stub_shows_what_a_rare_row_gives_it) {
    g_autofree char *driver = checked_driver("declare void @use(i32)\n"
                                             "define void @f(i32 %x) {\n" RARE_SELECT
                                             "  call void @use(i32 %r)\n  ret void\n}");
    assert_agrees(driver);
    g_autofree char *output = output_of(driver);
    assert_contains(output, ": 67932\n"); // 424242
}

TEST(poison_in_some_rows_or_lanes_hides_nothing_else) {
    assert_found_in_a_row("define <2 x i32> @f(i32 %x, i32 %shift) {\n" RARE_SELECT
                          "  %s = shl i32 0, %shift\n  %t = or i32 %r, %s\n"
                          "  %v = insertelement <2 x i32> poison, i32 %t, i32 1\n"
                          "  ret <2 x i32> %v\n}");
}

TEST(every_nan_prints_alike) {
    g_autofree char *driver = checked_driver("define float @f(float %a, float %b) {\n"
                                             "  %r = fdiv float %a, %b\n  ret float %r\n}");
    assert_agrees(driver);
    g_autofree char *output = output_of(driver);
    assert_true(g_regex_match_simple("row \\d+ result: ffffffff\n", output, 0, 0));
}

TEST(rows_that_fail_after_others_are_dropped) {
    g_autofree char *driver = checked_driver("@calls = internal global i8 0\n"
                                             "define i8 @f(i8 %x) {\n"
                                             "  %old = load i8, ptr @calls\n"
                                             "  %new = add nuw i8 %old, 8\n"
                                             "  store i8 %new, ptr @calls\n"
                                             "  %r = udiv i8 %x, %new\n  ret i8 %r\n}");
    g_autofree char *output = output_of(driver);
    assert_contains(output, "row 10 ");
    assert_lacks(output, "row 31 ");
}

static void note_rows(const struct reduce_progress *progress, void *candidates) {
    g_autoptr(ir_case) parsed = case_parse("best", progress->best, NULL);
    FOR_EACH_GLOBAL(global, parsed->module) {
        struct row_table table;
        if (row_table_find(global, &table) && table.count > 1)
            *(unsigned *)candidates = progress->candidates;
    }
}

TEST(the_reducer_finds_the_row_in_few_candidates) {
    g_autofree char *driver = checked_driver(takes_number);
    g_autofree char *output = output_of(driver);
    assert_contains(output, "row 100 ");
    g_autoptr(GBytes) source = text_bytes(driver);
    unsigned with_rows = 0;
    struct reduce_options options = reduce_defaults();
    options.check.on_stage = plant_fault;
    options.on_progress = note_rows;
    options.context = &with_rows;
    g_autoptr(reduction) done = reduce("case", source, &options);
    assert_int_equal(done->result->verdict, VERDICT_WRONG_CODE);
    assert_in_range(with_rows, 1, 60);
    assert_in_range(done->instructions, 1, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rare_argument_reaches_machine_code),
        cmocka_unit_test(so_do_rare_contents_of_buffers_and_globals),
        cmocka_unit_test(a_stub_shows_what_a_rare_row_gives_it),
        cmocka_unit_test(poison_in_some_rows_or_lanes_hides_nothing_else),
        cmocka_unit_test(every_nan_prints_alike),
        cmocka_unit_test(rows_that_fail_after_others_are_dropped),
        cmocka_unit_test(the_reducer_finds_the_row_in_few_candidates),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
