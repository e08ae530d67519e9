// Guards, stack maps, patch points, fault maps and polls: right code agrees, and faults show.
#include "ir/calls.h"
#include "ir/instructions.h"
#include "oracles/check/explain.h"
#include "oracles/runtime/stack_maps.h"
#include "tests/oracles/checking.h"

#include <elf.h>

static void assert_state(const check_result *result, const char *wanted) {
    g_autofree char *text = deopt_text(result->actual.deopt);
    if (!strstr(text, wanted))
        fail_msg("no '%s' in:\n%s", wanted, text);
}

TEST(records_hold_the_interpreters_values) {
    static const char *const configs[] = {"passes=none codegen=O0", "passes=O2 codegen=O2"};
    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++) {
        g_autoptr(check_result) result = check_sample("records.ll", configs[i], NULL);
        assert_verdict(result, VERDICT_AGREE, NULL);
        assert_string_equal(result->actual.output->str,
                            "404142434445daa5 1b60 4041424344451713 1b57\n");
        assert_state(result, "stack map 0: 0x1b63\ndeopt at stack map 0: 0x58\n"
                             "deopt at stack map 0: 0x40bb580000000000\n"
                             "deopt at stack map 0: 0x123456789abcdef\n");
        assert_state(result, "stack map 3: 0x2\ndeopt at stack map 3: 0x1b58\n");
    }
}

#define STACK_MAP "call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 3)\n"

TEST(a_null_check_may_fault_between_two_stack_maps) {
    g_autoptr(check_result) result =
        check_program("define i32 @read(ptr %p) {\n" STACK_MAP "%null = icmp eq ptr %p, null\n"
                      "br i1 %null, label %slow, label %fast, !make.implicit !{}\n"
                      "fast:\n%v = load i32, ptr %p\nret i32 %v\n"
                      "slow:\n" STACK_MAP "ret i32 9\n}\n"
                      "define i32 @main() {\n%r = call i32 @read(ptr null)\nret i32 %r\n}\n",
                      "passes=none codegen=O2 flags=-enable-implicit-null-checks", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_state(result, "stack map 1: 0x3");
}

TEST(a_loop_in_assembly_may_start_at_a_stack_map) {
    g_autoptr(check_result) result = check_program(
        "define i32 @main(i32 %count, ptr %names) {\n%n = add i32 %count, 2\n"
        "%m = call i32 asm sideeffect \"\", \"={ax},0\"(i32 %n)\n" STACK_MAP
        "%r = call i32 asm sideeffect \"1: decl $0; jnz 1b\", \"={ax},0,~{flags}\"(i32 %m)\n"
        "ret i32 %r\n}\n",
        "passes=none codegen=O2", NULL);
    assert_verdict(result, VERDICT_UNSUPPORTED, "jump back");
}

static uint8_t *section_of(uint8_t *object, const char *name) {
    const Elf64_Ehdr *header = (const void *)object;
    const Elf64_Shdr *sections = (const void *)(object + header->e_shoff);
    const char *names = (const char *)object + sections[header->e_shstrndx].sh_offset;
    while (strcmp(names + sections->sh_name, name) != 0)
        sections++;
    return object + sections->sh_offset;
}

struct record {
    uint64_t id;
    uint32_t offset;
    uint16_t flags, count;
    struct location locations[];
};

// A padding word, their number, and then four bytes for each.
static uint16_t *live_outs_of(struct record *record) {
    return (uint16_t *)((char *)record->locations + (record->count * 12 + 7) / 8 * 8);
}

// The sample's map has one function and one constant.
static struct record *record_at(uint8_t *object, unsigned number) {
    struct record *record = (void *)(section_of(object, ".llvm_stackmaps") + 16 + 24 + 8);
    while (number--)
        record = (void *)(live_outs_of(record) + (live_outs_of(record)[1] * 2 + 5) / 4 * 4);
    return record;
}

enum tampering { WRONG_LOCATION, WRONG_CONSTANT, WRONG_RESULT, NO_LIVE_OUTS, WRONG_ID, TAMPERINGS };

static void tamper(uint8_t *object, G_GNUC_UNUSED size_t size, void *context) {
    struct record *stack_map = record_at(object, 0), *anyreg = record_at(object, 1);
    switch (*(const enum tampering *)context) {
    case WRONG_LOCATION:
        stack_map->locations[3] = stack_map->locations[5];
        break;
    case WRONG_CONSTANT:
        stack_map->locations[6].kind = LOCATION_CONSTANT;
        break;
    case WRONG_RESULT:
        anyreg->locations[0].dwarf_register = 11;
        break;
    case NO_LIVE_OUTS:
        for (unsigned i = 0; i < live_outs_of(anyreg)[1]; i++)
            live_outs_of(anyreg)[2 + 2 * i] = 7;
        break;
    default:
        record_at(object, 4)->id++;
    }
}

TEST(a_tampered_record_is_wrong_code) {
    for (enum tampering how = 0; how < TAMPERINGS; how++) {
        struct check_options options = check_defaults();
        options.on_object = tamper;
        options.context = &how;
        options.run_ms = 50;
        g_autoptr(check_result) result =
            check_sample("records.ll", "passes=none codegen=O2", &options);
        if (result->verdict != VERDICT_WRONG_CODE)
            fail_msg("tampering %d gives %s", how, verdict_name(result->verdict));
    }
}

TEST(a_32_bit_result_clears_the_upper_half_of_its_register) {
    g_autoptr(check_result) result = check_sample(
        "narrow_result.ll", "passes=none codegen=O2 flags=-enable-patchpoint-liveness=0", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_string_equal(result->actual.output->str, "44450000\n");
}

TEST(a_failed_guard_reports_every_frame) {
    g_autoptr(check_result) result = check_sample("guards.ll", "passes=none codegen=O0", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_string_equal(result->actual.output->str, "1\n5\ndeoptimized\n");
    assert_state(result, "0x33\ndeopt at deoptimization 0: 0x2\ndeopt at deoptimization 0: 0x69\n");
}

TEST(a_widened_guard_may_fail_earlier) {
    g_autoptr(check_result) result = check_sample("guards.ll", "passes=guard-widening", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_string_equal(result->actual.output->str, "1\ndeoptimized\n");
    assert_state(result, "0x33\ndeopt at deoptimization 0: 0x1\n");
}

static void change_state(LLVMModuleRef module) {
    LLVMValueRef state = named_instruction(module, "state");
    LLVMSetOperand(state, 1, LLVMConstNull(LLVMTypeOf(state)));
}

TEST(a_wrong_deopt_state_is_wrong_code_in_either_stage) {
    for (enum stage stage = STAGE_OPTIMIZE; stage <= STAGE_CODEGEN; stage++) {
        const struct fault fault = {stage, change_state};
        const struct check_options options = with_fault(&fault);
        g_autoptr(check_result) result = check_sample("guards.ll", "passes=no-op-module", &options);
        assert_verdict(result, VERDICT_WRONG_CODE, NULL);
    }
}

// The sample's map has one function with one fault, whose address is lost.
static void move_fault(uint8_t *object, G_GNUC_UNUSED size_t size, G_GNUC_UNUSED void *context) {
    section_of(object, ".llvm_faultmaps")[8 + 16 + 4] += 1;
}

TEST(an_implicit_null_check_goes_by_the_fault_map) {
    const char *config = "passes=none codegen=O2 flags=-enable-implicit-null-checks";
    g_autoptr(check_result) right = check_sample("null-checks.ll", config, NULL);
    assert_verdict(right, VERDICT_AGREE, NULL);
    assert_int_equal(right->actual.status, 42);
    struct check_options options = check_defaults();
    options.on_object = move_fault;
    g_autoptr(check_result) wrong = check_sample("null-checks.ll", config, &options);
    assert_verdict(wrong, VERDICT_WRONG_CODE, "SIGSEGV");
}

static void drop_relocations(LLVMModuleRef module) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    LLVMValueRef object = NULL;
    for (unsigned i = 0; i < instructions->len; i++) {
        if (ir_calls(instructions->pdata[i], "llvm.experimental.gc.result"))
            object = instructions->pdata[i];
    }
    LLVMSetOperand(named_instruction(module, "status"), 0, object);
}

TEST(placed_polls_collect) {
    const char *config = "passes=function(place-safepoints)";
    g_autoptr(check_result) right = check_sample("polls.ll", config, NULL);
    assert_verdict(right, VERDICT_AGREE, NULL);
    const struct fault fault = {STAGE_CODEGEN, drop_relocations};
    const struct check_options options = with_fault(&fault);
    g_autoptr(check_result) unpolled = check_sample("polls.ll", "passes=none", &options);
    assert_verdict(unpolled, VERDICT_AGREE, NULL);
    g_autoptr(check_result) wrong = check_sample("polls.ll", config, &options);
    assert_verdict(wrong, VERDICT_WRONG_CODE, NULL);
}

static void return_poll_count(LLVMModuleRef module) {
    LLVMSetOperand(named_instruction(module, "status"), 0, LLVMGetNamedGlobal(module, "polls"));
}

TEST(a_program_that_counts_its_polls_is_not_judged) {
    const struct fault fault = {STAGE_INTERPRET, return_poll_count};
    const struct check_options options = with_fault(&fault);
    g_autoptr(check_result) result =
        check_sample("polls.ll", "passes=function(place-safepoints)", &options);
    assert_verdict(result, VERDICT_UNSUPPORTED, "where it polls");
}

TEST(a_patch_point_without_room_for_its_call_is_refused) {
    g_autoptr(check_result) result =
        check_program("declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)\n"
                      "define void @f() { ret void }\n"
                      "define i32 @main() {\n"
                      "  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void("
                      "i64 1, i32 5, ptr @f, i32 0)\n"
                      "  ret i32 0 }",
                      "passes=none", NULL);
    assert_verdict(result, VERDICT_UNSUPPORTED, "too few bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_hold_the_interpreters_values),
        cmocka_unit_test(a_32_bit_result_clears_the_upper_half_of_its_register),
        cmocka_unit_test(a_null_check_may_fault_between_two_stack_maps),
        cmocka_unit_test(a_loop_in_assembly_may_start_at_a_stack_map),
        cmocka_unit_test(a_tampered_record_is_wrong_code),
        cmocka_unit_test(a_failed_guard_reports_every_frame),
        cmocka_unit_test(a_widened_guard_may_fail_earlier),
        cmocka_unit_test(a_wrong_deopt_state_is_wrong_code_in_either_stage),
        cmocka_unit_test(an_implicit_null_check_goes_by_the_fault_map),
        cmocka_unit_test(placed_polls_collect),
        cmocka_unit_test(a_program_that_counts_its_polls_is_not_judged),
        cmocka_unit_test(a_patch_point_without_room_for_its_call_is_refused),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
