#include "ir/fingerprint.h"
#include "tests/support/testing.h"

static const char original[] = "@limit = constant i32 7\n"
                               "declare void @sink(i32) nounwind\n"
                               "define internal i32 @helper(i32 %v) { ret i32 %v }\n"
                               "define i32 @f(ptr %p, i32 %a) {\n"
                               "entry:\n"
                               "  %x = load i32, ptr %p, align 4, !range !{i32 0, i32 9}\n"
                               "  %y = load i32, ptr @limit\n"
                               "  %s = sub i32 %x, %y\n"
                               "  %c = icmp slt i32 %s, %a\n"
                               "  br i1 %c, label %yes, label %no\n"
                               "yes:\n"
                               "  call void @sink(i32 %s)\n"
                               "  br label %no\n"
                               "no:\n"
                               "  %r = phi i32 [ 1, %yes ], [ 2, %entry ]\n"
                               "  %h = call i32 @helper(i32 %r)\n"
                               "  ret i32 %h\n"
                               "}\n";

// Whether @f keeps its fingerprint when one piece of text is replaced throughout.
static bool survives(const char *piece, const char *replacement) {
    g_autoptr(GString) text = g_string_new(original);
    assert_true(g_string_replace(text, piece, replacement, 0) > 0);
    g_autoptr(ir_case) before = parse_valid(original);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(text->str, text->len, "");
    LLVMModuleRef after = NULL;
    assert_false(LLVMParseIRInContext(LLVMGetModuleContext(before->module), buffer, &after, NULL));
    const bool is_same = function_fingerprint(LLVMGetNamedFunction(before->module, "f")) ==
                         function_fingerprint(LLVMGetNamedFunction(after, "f"));
    LLVMDisposeModule(after);
    return is_same;
}

TEST(local_names_do_not_count) {
    assert_true(survives("%s", "%difference"));
    assert_true(survives("yes", "then"));
}

TEST(all_that_changes_the_meaning_counts) {
    static const char *const edits[][2] = {
        {"sub i32", "sub nsw i32"},
        {"%x, %y", "%y, %x"},
        {"slt", "ult"},
        {"align 4", "align 8"},
        {"i32 9}", "i32 8}"},
        {"(ptr %p", "(ptr nonnull %p"},
        {"sink(i32 %s)", "sink(i32 noundef %s)"},
        {"call void", "tail call void"},
        {"label %yes, label %no", "label %no, label %yes"},
        {"[ 1, %yes ], [ 2, %entry ]", "[ 1, %entry ], [ 2, %yes ]"},
        {"constant i32 7", "constant i32 8"},
        {"ret i32 %v", "ret i32 0"},
        {" nounwind", " willreturn"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        if (survives(edits[i][0], edits[i][1]))
            fail_msg("`%s` for `%s` goes unnoticed", edits[i][1], edits[i][0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_names_do_not_count),
        cmocka_unit_test(all_that_changes_the_meaning_counts),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
