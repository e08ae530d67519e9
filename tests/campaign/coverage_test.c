#include "tests/support/testing.h"

#include "harness/campaign/coverage/components.h"
#include "harness/campaign/measurement.h"
#include "harness/code/image.h"
#include "harness/code/x86.h"
#include "ir/libllvm/running_passes.h"
#include "support/child.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define ADDS "define i32 @f(i32 %a) {\n  %b = add i32 %a, 0\n  ret i32 %b\n}\n"
#define DIVIDES "define float @f(float %a) {\n  %b = fdiv float %a, 2.0\n  ret float %b\n}\n"

static coverage *probes;

static void expect_flow(const char *text, enum x86_flow flow) {
    text += strspn(text, "\t ");
    bool jumps = text[0] == 'j' && !strchr(text, '*');
    if (jumps != (flow == X86_JUMPS) || (g_str_has_prefix(text, "ret") && flow != X86_LEAVES))
        fail_msg("'%s' has flow %d", text, flow);
}

// Returns the number of instructions compared; 0 for a function that our decoder refuses.
static unsigned compare_function(LLVMDisasmContextRef disassembler, uint8_t *code, uint32_t size) {
    unsigned count = 0;
    struct x86_instruction ours;
    for (uint32_t at = 0; at < size; at += ours.length, count++) {
        if (!x86_decode(code + at, size - at, &ours))
            return 0;
        // LLVM shows some prefixes as instructions of their own.
        char text[256] = "";
        size_t length = 0, step = 1;
        unsigned parts = 0;
        for (; length < ours.length && step > 0; length += step, parts++)
            step = LLVMDisasmInstruction(disassembler, code + at + length, size - at - length, 0,
                                         text, sizeof text);
        if (length != ours.length || (parts > 1 && !strchr("\xf0\xf2\xf3\x66\x2e", code[at])))
            fail_msg("'%s' ends after %zu bytes, not %u", text, length, ours.length);
        if (parts == 1)
            expect_flow(text, ours.flow);
    }
    return count;
}

// DIVERGE_TEST_EXHAUSTIVE=1 compares every function.
TEST(decoder_agrees_with_llvms_disassembler) {
    unsigned stride = getenv("DIVERGE_TEST_EXHAUSTIVE") ? 1 : 16, tried = 0, refused = 0, total = 0;
    struct image image;
    assert_true(image_find(&image, NULL));
    LLVMInitializeX86Disassembler();
    LLVMDisasmContextRef disassembler = LLVMCreateDisasm(TARGET_TRIPLE, NULL, 0, NULL, NULL);
    for (unsigned i = test_seed() % stride; i < image.functions->len; i += stride, tried++) {
        struct code_range function = g_array_index(image.functions, struct code_range, i);
        unsigned count = compare_function(disassembler, image_code(&image, function.start),
                                          function.end - function.start);
        refused += count == 0 && function.end > function.start;
        total += count;
    }
    print_message("%u instructions; %u of %u functions refused\n", total, refused, tried);
    assert_true(total > 100000);
    assert_true(refused <= tried / 1000);
    LLVMDisasmDispose(disassembler);
    image_clear(&image);
}

TEST(decoder_refuses_what_is_cut_short_or_unknown) {
    struct x86_instruction instruction;
    const uint8_t jump[] = {0x0f, 0x84, 0xfa, 0xff, 0xff, 0xff}, invalid[] = {0x06};
    assert_true(x86_decode(jump, sizeof jump, &instruction));
    assert_int_equal(instruction.displacement, -6);
    assert_false(x86_decode(jump, sizeof jump - 1, &instruction));
    assert_false(x86_decode(invalid, sizeof invalid, &instruction));
}

static void optimize(void *text, GString *reply) {
    g_autoptr(ir_case) parsed = parse_valid(text);
    LLVMRunPasses(parsed->module, "default<O2>", NULL, LLVMCreatePassBuilderOptions());
    g_string_append(reply, LLVMPrintModuleToString(parsed->module));
}

static char *optimized_in_child(const char *text) {
    struct child_result result = child_run(optimize, (void *)text, 20);
    assert_true(result.finished);
    char *printed = g_strdup(result.reply->str);
    child_result_clear(&result);
    return printed;
}

static unsigned new_blocks(const char *text, bool rearm) {
    g_free(optimized_in_child(text));
    g_autoptr(GArray) blocks = coverage_take(probes);
    if (rearm)
        coverage_rearm(probes, blocks);
    return blocks->len;
}

TEST(breakpoints_change_no_result_and_fire_once) {
    g_autofree char *unarmed = optimized_in_child(ADDS);
    probes = coverage_start(NULL);
    assert_non_null(probes);
    g_autofree char *armed = optimized_in_child(ADDS);
    assert_string_equal(armed, unarmed);

    g_autoptr(GArray) blocks = coverage_take(probes);
    assert_true(blocks->len > 5000);
    // Tables keyed by address take slightly different paths each time.
    unsigned noise = blocks->len / 100;
    assert_in_range(new_blocks(ADDS, false), 0, noise);
    assert_in_range(new_blocks(DIVIDES, true), noise, blocks->len / 2);
    coverage_rearm(probes, blocks);
    assert_in_range(new_blocks(ADDS, true), blocks->len - noise, blocks->len + noise);
}

static json_int_t reached_in(const json_t *rows, const char *name) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (g_str_equal(json_string_value(json_object_get(json_array_get(rows, i), "name")), name))
            return json_integer_value(json_object_get(json_array_get(rows, i), "reached"));
    fail_msg("no component is called %s", name);
    return 0;
}

TEST(components_tell_passes_from_code_generation) {
    uint32_t total = coverage_block_count(probes);
    g_free(optimized_in_child(DIVIDES));
    g_autoptr(GArray) blocks = coverage_take(probes);
    g_autofree uint8_t *reached = g_malloc0(bitmap_size(total));
    for (unsigned i = 0; i < blocks->len; i++)
        reached[g_array_index(blocks, uint32_t, i) / 8] |=
            1 << g_array_index(blocks, uint32_t, i) % 8;
    g_autoptr(json_t) layout = component_layout(probes);
    g_autoptr(json_t) rows = layout_tally(layout, reached, total);
    assert_true(reached_in(rows, "InstCombine") > 300);
    assert_true(reached_in(rows, "IR parser") > 300);
    assert_true(reached_in(rows, "SelectionDAG and FastISel") < 50);
}

struct attribution {
    LLVMValueRef functions[2];
    unsigned blocks[3]; // Outside the passes, and then for each function.
};

static void attribute_block(G_GNUC_UNUSED uint32_t block, void *context) {
    struct attribution *found = context;
    found->blocks[1 + running_passes_function(found->functions, 2)]++;
}

static void attribute_blocks(G_GNUC_UNUSED void *argument, GString *reply) {
    static const char text[] = "define i32 @first(i32 %a) {\n  ret i32 %a\n}\n"
                               "define i32 @loop(i32 %a) {\n  br label %again\n"
                               "again:\n  %i = phi i32 [0, %0], [%n, %again]\n"
                               "  %n = add i32 %i, 1\n  %more = icmp ult i32 %n, %a\n"
                               "  br i1 %more, label %again, label %done\n"
                               "done:\n  ret i32 %n\n}\n";
    g_autoptr(GBytes) source = g_bytes_new_static(text, strlen(text));
    g_autoptr(ir_case) parsed = case_parse("case", source, NULL);
    struct attribution found = {
        {LLVMGetFirstFunction(parsed->module), LLVMGetLastFunction(parsed->module)}, {0}};
    running_passes_prepare();
    coverage_observe(probes, attribute_block, &found);
    LLVMRunPasses(parsed->module, "function(loop(indvars))", NULL, LLVMCreatePassBuilderOptions());
    g_string_append_len(reply, (const char *)found.blocks, sizeof found.blocks);
}

TEST(a_block_is_credited_to_the_function_that_the_pass_runs_on) {
    struct child_result result = child_run(attribute_blocks, NULL, 20);
    unsigned blocks[3];
    assert_int_equal(result.reply->len, sizeof blocks);
    memcpy(blocks, result.reply->str, sizeof blocks);
    assert_true(blocks[0] > 0);
    assert_true(blocks[2] > 1000 && blocks[2] > 10 * blocks[1]);
    child_result_clear(&result);
}

static void trap(G_GNUC_UNUSED void *argument, G_GNUC_UNUSED GString *reply) {
    __asm__ volatile("int3");
}

TEST(other_breakpoints_still_kill) {
    struct child_result result = child_run(trap, NULL, 20);
    assert_true(WIFSIGNALED(result.wait_status));
    assert_int_equal(WTERMSIG(result.wait_status), SIGTRAP);
    child_result_clear(&result);
}

int main(void) {
    // In this order: the third arms the library for those after it.
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoder_agrees_with_llvms_disassembler),
        cmocka_unit_test(decoder_refuses_what_is_cut_short_or_unknown),
        cmocka_unit_test(breakpoints_change_no_result_and_fire_once),
        cmocka_unit_test(components_tell_passes_from_code_generation),
        cmocka_unit_test(a_block_is_credited_to_the_function_that_the_pass_runs_on),
        cmocka_unit_test(other_breakpoints_still_kill),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
