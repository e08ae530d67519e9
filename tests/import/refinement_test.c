// An outside check of the interpreter on Alive2's tests. Where Alive2 holds that @tgt refines @src,
// a driver made for @src must print the same when it calls @tgt.
#include "ir/call_site.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "oracles/interpreter/interpreter.h"
#include "support/files.h"
#include "tests/import/helpers.h"

#define FOLDER "../shared/outside/alive2"

// Where the two sides differ, and why that is no fault of the interpreter.
static const struct {
    const char *file, *why;
} settled[] = {
    {"init-bb", "no refinement is claimed, and x / 10 is not x * 0.1 in half"},
    {"fwrite", "Alive2 knows this library function; a driver stubs it"},
    {"indirect-call-punning", "a driver gives each call a stub of the call's own type"},
    {"indirect-call-ptr-attributes", "LangRef, Pointer Capture: icmp captures the address"},
    {"nocapture-capture", "an address is never printed, so this capture cannot be seen"},
    {"emptyaggr-store2", "LangRef makes no exception for an empty store through null"},
    {"inline-asm", "the importer cuts off assembly that the driver never runs, as in @tgt"},
};

static bool is_settled(const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(settled); i++) {
        g_autofree char *suffix = g_strconcat("/", settled[i].file, ".srctgt.ll", NULL);
        if (g_str_has_suffix(path, suffix))
            return true;
    }
    return false;
}

struct counts {
    unsigned pairs, same, open, settled, different;
};

// A block that never runs names @tgt, which keeps it in the case made for @src.
static void tie(LLVMValueRef source, LLVMValueRef target) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(source));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, source, ""));
    LLVMBuildFreeze(builder, target, "");
    LLVMBuildUnreachable(builder);
    LLVMDisposeBuilder(builder);
}

static LLVMValueRef target_of(LLVMValueRef source) {
    if (!g_str_has_prefix(ir_name(source), "src") || LLVMIsDeclaration(source))
        return NULL;
    g_autofree char *name = g_strconcat("tgt", ir_name(source) + strlen("src"), NULL);
    return LLVMGetNamedFunction(LLVMGetGlobalParent(source), name);
}

static void compare(const char *path, const struct imported_case *made, struct counts *counts) {
    g_autoptr(ir_case) parsed = case_parse(path, made->source, NULL);
    LLVMValueRef source = LLVMGetNamedFunction(parsed->module, made->function);
    LLVMValueRef target = source ? target_of(source) : NULL;
    if (!target)
        return;
    const struct run_options options = {.limits = GENEROUS_LIMITS};
    g_autoptr(execution) before = interpret(parsed->module, &options);
    assert_int_equal(before->verdict, VERDICT_AGREE);
    g_autoptr(GPtrArray) calls = function_call_sites(source);
    for (unsigned i = 0; i < calls->len; i++)
        LLVMSetOperand(calls->pdata[i], LLVMGetNumOperands(calls->pdata[i]) - 1, target);
    g_autoptr(execution) after = interpret(parsed->module, &options);

    counts->pairs++;
    if (after->verdict == VERDICT_AGREE && after->behaviour.status == before->behaviour.status &&
        g_string_equal(after->behaviour.output, before->behaviour.output)) {
        counts->same++;
        return;
    }
    // The interpreter may decline to say what @tgt does, but must not contradict Alive2.
    bool contradicts = after->verdict == VERDICT_AGREE || after->verdict == VERDICT_UNDEFINED;
    if (!contradicts)
        counts->open++;
    else if (is_settled(path))
        counts->settled++;
    else
        counts->different++;
    print_message("%s @%s: %s\n", path, ir_name(target),
                  after->reason ? after->reason : "other output");
}

static void check_file(const char *path, struct counts *counts) {
    g_autoptr(GBytes) text = source_read(path, NULL);
    g_autofree char *expected_error = source_directive(text, "ERROR");
    g_autoptr(import_result) plain =
        expected_error ? NULL : import_source(path, text, IMPORT_TO_KEEP);
    if (!plain || !plain->runnable)
        return;
    g_autoptr(ir_case) parsed = case_parse(path, text, NULL);
    // What holds for another byte order or pointer size need not hold here.
    const char *layout = LLVMGetDataLayoutStr(parsed->module);
    if (layout[0] == 'E' || LLVMPointerSize(LLVMGetModuleDataLayout(parsed->module)) != 8)
        return;
    FOR_EACH_FUNCTION(function, parsed->module) {
        if (target_of(function))
            tie(function, target_of(function));
    }
    g_autoptr(GBytes) tied = case_print(parsed);
    g_autoptr(import_result) result = import_source(path, tied, IMPORT_TO_KEEP);
    for (unsigned i = 0; i < result->cases->len; i++)
        compare(path, result->cases->pdata[i], counts);
}

TEST(targets_refine_their_sources) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(FOLDER, source_has_ir_extension, paths);
    struct counts counts = {0};
    for (unsigned i = 0; i < paths->len; i++)
        check_file(paths->pdata[i], &counts);
    print_message("%u pairs: %u the same, %u left open, %u settled, %u different\n", counts.pairs,
                  counts.same, counts.open, counts.settled, counts.different);
    assert_int_equal(counts.different, 0);
    assert_true(counts.same > paths->len / 3);
}

int main(void) {
    if (!g_file_test(FOLDER, G_FILE_TEST_IS_DIR)) {
        puts("SKIP: no " FOLDER);
        return 77;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(targets_refine_their_sources)};
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
