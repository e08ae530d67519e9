// Each oracle must notice a fault planted between the interpreter and the compiled code.
#include "tests/oracles/checking.h"

#include "ir/calls.h"
#include "ir/instructions.h"
#include "oracles/check/explain.h"
#include "oracles/runtime/stack_maps.h"

#include <elf.h>

// The sample must agree without the fault, or the test would prove nothing.
static check_result *check_with(const char *sample, const char *config,
                                const struct check_options *options) {
    g_autoptr(check_result) sound = check_sample(sample, config, NULL);
    assert_verdict(sound, VERDICT_AGREE, NULL);
    assert_true(sound->compared);
    return check_sample(sample, config, options);
}

static check_result *check_planted(const char *sample, void (*plant)(LLVMModuleRef)) {
    const struct fault fault = {STAGE_CODEGEN, plant};
    const struct check_options options = with_fault(&fault);
    return check_with(sample, "passes=none", &options);
}

static void add_two(LLVMValueRef addition) {
    LLVMSetOperand(addition, 1, LLVMConstInt(LLVMTypeOf(addition), 2, false));
}

static void change_constant(LLVMModuleRef module) {
    add_two(named_instruction(module, "sum"));
}

TEST(a_changed_constant_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("scalars.ll", change_constant);
    assert_verdict(result, VERDICT_WRONG_CODE, "line 1 of the output");
    assert_string_equal(result->expected.output->str, "41\n");
    assert_string_equal(result->actual.output->str, "2\n");
    g_autofree char *text = explain_result(result, "");
    assert_true(g_regex_match_simple("^expected +actual\n41 +\\| 2\n", text, G_REGEX_MULTILINE, 0));
}

static void drop_store(LLVMModuleRef module) {
    ir_erase(LLVMGetNextInstruction(named_instruction(module, "sum")));
}

TEST(a_dropped_store_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("scalars.ll", drop_store);
    assert_verdict(result, VERDICT_WRONG_CODE, NULL);
    assert_string_equal(result->actual.output->str, "0\n");
}

static void load_from_null(LLVMModuleRef module) {
    LLVMValueRef load = named_instruction(module, "read");
    LLVMSetOperand(load, 0, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(load, 0))));
}

TEST(a_signal_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("scalars.ll", load_from_null);
    assert_verdict(result, VERDICT_WRONG_CODE, "SIGSEGV, not exit status 3");
}

static void loop_for_ever(LLVMModuleRef module) {
    LLVMValueRef main_function = LLVMGetNamedFunction(module, "main");
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(main_function);
    LLVMBasicBlockRef loop =
        LLVMAppendBasicBlockInContext(LLVMGetModuleContext(module), main_function, "");
    ir_erase(LLVMGetBasicBlockTerminator(entry));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(entry);
    LLVMBuildBr(builder, loop);
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMBuildBr(builder, loop);
}

TEST(a_hang_is_wrong_code_and_keeps_the_output) {
    g_autoptr(check_result) result = check_planted("scalars.ll", loop_for_ever);
    assert_verdict(result, VERDICT_WRONG_CODE, "a hang");
    assert_string_equal(result->actual.output->str, "41\n");
}

TEST(the_optimized_module_tells_which_end_is_at_fault) {
    for (enum stage stage = STAGE_OPTIMIZE; stage <= STAGE_CODEGEN; stage++) {
        const struct fault fault = {stage, change_constant};
        struct check_options options = with_fault(&fault);
        options.interpret_optimized = true;
        g_autoptr(check_result) run = check_with("scalars.ll", "passes=dce", &options);
        assert_verdict(run, VERDICT_WRONG_CODE, NULL);
        const enum verdict of_passes = stage == STAGE_OPTIMIZE ? VERDICT_WRONG_CODE : VERDICT_AGREE;
        assert_int_equal(run->optimized_verdict, of_passes);

        options.last_stage = STAGE_OPTIMIZE;
        g_autoptr(check_result) interpreted = check_sample("scalars.ll", "passes=dce", &options);
        assert_verdict(interpreted, of_passes, NULL);
    }
}

// Stands for a pass that takes the addend from a table of two, at an index that is frozen poison.
static void choose_by_frozen_poison(enum stage stage, LLVMModuleRef module, void *context) {
    if (stage != STAGE_OPTIMIZE)
        return;
    const unsigned *arms = context;
    LLVMValueRef sum = named_instruction(module, "sum");
    LLVMTypeRef word = LLVMTypeOf(sum), bit = LLVMInt1TypeInContext(LLVMGetModuleContext(module));
    LLVMValueRef entries[] = {LLVMConstInt(word, arms[0], false),
                              LLVMConstInt(word, arms[1], false)};
    LLVMValueRef table = LLVMAddGlobal(module, LLVMArrayType2(word, 2), "table");
    LLVMSetInitializer(table, LLVMConstArray2(word, entries, 2));
    g_auto(LLVMBuilderRef) builder = ir_builder_before(sum);
    LLVMValueRef frozen = LLVMBuildFreeze(builder, LLVMGetPoison(bit), "");
    LLVMValueRef index = LLVMBuildZExt(builder, frozen, word, "");
    LLVMValueRef entry = LLVMBuildGEP2(builder, word, table, &index, 1, "");
    LLVMSetOperand(sum, 1, LLVMBuildLoad2(builder, word, entry, ""));
}

static enum verdict judge_choice(unsigned first, unsigned second) {
    unsigned arms[] = {first, second};
    struct check_options options = check_defaults();
    options.interpret_optimized = true;
    options.on_stage = choose_by_frozen_poison;
    options.context = arms;
    g_autoptr(check_result) result = check_with("scalars.ll", "passes=no-op-module", &options);
    return result->optimized_verdict;
}

TEST(one_wrong_value_of_a_freeze_puts_the_passes_at_fault) {
    assert_int_equal(judge_choice(41, 42), VERDICT_WRONG_CODE);
    assert_int_equal(judge_choice(42, 41), VERDICT_WRONG_CODE);
    assert_int_equal(judge_choice(41, 41), VERDICT_NONDETERMINISTIC);
}

static void use_before_definition(LLVMModuleRef module) {
    ir_move_before(named_instruction(module, "sum"), named_instruction(module, "start"));
}

TEST(a_broken_module_is_invalid_output) {
    const struct fault fault = {STAGE_OPTIMIZE, use_before_definition};
    const struct check_options options = with_fault(&fault);
    g_autoptr(check_result) result = check_with("scalars.ll", "passes=no-op-module", &options);
    assert_verdict(result, VERDICT_INVALID_OUTPUT, "does not dominate");
    assert_string_equal(result->pass, "no-op-module");
}

static void use_value_of_other_path(LLVMModuleRef module) {
    LLVMValueRef invoke = named_instruction(module, "guarded");
    LLVMValueRef pad = LLVMGetFirstInstruction(LLVMGetUnwindDest(invoke));
    g_auto(LLVMBuilderRef) builder =
        ir_builder_before(LLVMGetFirstInstruction(LLVMGetNormalDest(invoke)));
    LLVMSetOperand(LLVMGetNextInstruction(pad), 0, LLVMBuildNot(builder, invoke, ""));
}

TEST(broken_machine_code_is_invalid_output) {
    const struct fault fault = {STAGE_CODEGEN, use_value_of_other_path};
    struct check_options options = with_fault(&fault);
    options.verify_machine_code = true;
    g_autoptr(check_result) result = check_with("cleanup.ll", "passes=none codegen=O0", &options);
    assert_verdict(result, VERDICT_INVALID_OUTPUT, "Bad machine code");
}

static void drop_relocation(LLVMModuleRef module) {
    LLVMReplaceAllUsesWith(named_instruction(module, "first.moved"),
                           named_instruction(module, "first"));
}

TEST(a_dropped_relocation_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("moving.ll", drop_relocation);
    assert_verdict(result, VERDICT_WRONG_CODE, "output");
    assert_string_equal(result->expected.output->str, "77 88\n");
}

static void chain_frames_in_a_circle(LLVMModuleRef module) {
    LLVMValueRef frame = named_instruction(module, "frame");
    LLVMSetOperand(LLVMGetNextInstruction(frame), 1, frame);
}

TEST(a_circle_of_frames_does_not_trap_the_collector) {
    g_autoptr(check_result) result = check_planted("walking.ll", chain_frames_in_a_circle);
    assert_verdict(result, VERDICT_WRONG_CODE, NULL);
}

static void stop_counting(LLVMModuleRef module) {
    LLVMValueRef next = named_instruction(module, "next");
    LLVMSetOperand(next, 1, LLVMConstNull(LLVMTypeOf(next)));
}

TEST(endless_collections_are_a_hang) {
    g_autoptr(check_result) result = check_planted("walking.ll", stop_counting);
    assert_verdict(result, VERDICT_WRONG_CODE, "a hang");
}

static void change_deopt_value(LLVMModuleRef module) {
    add_two(named_instruction(module, "state"));
}

TEST(a_changed_deopt_value_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("moving.ll", change_deopt_value);
    assert_verdict(result, VERDICT_WRONG_CODE, "deopt value 1 differs");
    g_autofree char *widths = deopt_widths(result->expected.deopt);
    g_autofree char *text = deopt_text(result->expected.deopt);
    assert_string_equal(widths, "16 r -");
    assert_string_equal(text, "deopt at collection 0: 0xfed5\n"
                              "deopt at collection 0: object 1 + 16\n");
}

// The sample's map has one function and one record.
static struct location *map_locations(uint8_t *object, unsigned *count) {
    enum { HEADER = 16, FUNCTION = 24, BEFORE_COUNT = 14 };
    const Elf64_Ehdr *header = (const void *)object;
    const Elf64_Shdr *sections = (const void *)(object + header->e_shoff);
    const char *names = (const char *)object + sections[header->e_shstrndx].sh_offset;
    while (strcmp(names + sections->sh_name, ".llvm_stackmaps") != 0)
        sections++;
    uint8_t *map = object + sections->sh_offset;
    uint32_t constants;
    memcpy(&constants, map + 8, sizeof constants);
    uint16_t *counted =
        (uint16_t *)(map + HEADER + FUNCTION + sizeof(uint64_t) * constants + BEFORE_COUNT);
    *count = *counted;
    return (struct location *)(counted + 1);
}

// Three constants and three deopt values come first. Every root gets the second value's slot.
static void misplace_root(uint8_t *object, G_GNUC_UNUSED size_t size, G_GNUC_UNUSED void *context) {
    unsigned count;
    struct location *locations = map_locations(object, &count);
    for (unsigned i = 6; i < count; i++) {
        locations[i].offset = locations[4].offset;
    }
}

TEST(a_wrong_stack_map_slot_is_wrong_code) {
    struct check_options options = check_defaults();
    options.on_object = misplace_root;
    g_autoptr(check_result) result = check_with("moving.ll", "passes=none", &options);
    assert_verdict(result, VERDICT_WRONG_CODE, "output");
}

static void swap_arguments(LLVMModuleRef module) {
    LLVMValueRef call = named_instruction(module, "call");
    LLVMValueRef left = LLVMGetOperand(call, 1);
    LLVMSetOperand(call, 1, LLVMGetOperand(call, 2));
    LLVMSetOperand(call, 2, left);
}

TEST(a_swapped_variadic_argument_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("variadic.ll", swap_arguments);
    assert_verdict(result, VERDICT_WRONG_CODE, "exit status 251, not exit status 5");
}

static void skip_cleanup(LLVMModuleRef module) {
    LLVMValueRef invoke = named_instruction(module, "guarded");
    g_autoptr(call_plan) plan = call_plan_read(invoke);
    plan->normal = plan->unwind = NULL;
    call_replace(invoke, plan);
}

TEST(a_skipped_cleanup_is_wrong_code) {
    g_autoptr(check_result) result = check_planted("cleanup.ll", skip_cleanup);
    assert_verdict(result, VERDICT_WRONG_CODE, "output");
    assert_string_equal(result->expected.output->str, "c");
    assert_string_equal(result->actual.output->str, "");
}

static void crash_in_llvm(G_GNUC_UNUSED LLVMModuleRef module) {
    LLVMPrintModuleToString(NULL);
}

TEST(a_crash_has_a_signature) {
    g_autoptr(check_result) result = check_planted("scalars.ll", crash_in_llvm);
    assert_verdict(result, VERDICT_COMPILER_CRASH, "code generator");
    assert_string_equal(result->message, "SIGSEGV");
    assert_true(
        g_ptr_array_find_with_equal_func(result->stack, "llvm::Module::print", g_str_equal, NULL));
}

TEST(a_crash_counts_without_a_defined_result) {
    g_autoptr(check_result) result = check_program(
        "define i32 @main() {\n  unreachable\n}\n", "passes=no-op-module",
        (struct check_options[]){with_fault(&(struct fault){STAGE_OPTIMIZE, crash_in_llvm})});
    assert_verdict(result, VERDICT_COMPILER_CRASH, "optimizer");
}

static void spin(G_GNUC_UNUSED LLVMModuleRef module) {
    for (volatile bool going = true; going;)
        continue;
}

TEST(a_hang_of_the_compiler_is_a_finding_unless_it_was_asked_for) {
    const struct fault fault = {STAGE_CODEGEN, spin};
    struct check_options options = with_fault(&fault);
    options.compile_ms = 400;
    g_autoptr(check_result) plain = check_sample("scalars.ll", "passes=none", &options);
    assert_verdict(plain, VERDICT_COMPILER_HANG, NULL);
    g_autoptr(check_result) lifted =
        check_sample("scalars.ll", "passes=none flags=-unroll-threshold=100000", &options);
    assert_verdict(lifted, VERDICT_TOO_LONG, NULL);
}

TEST(the_verifier_is_held_to_what_a_case_expects) {
    static const char valid[] = "define void @f() {\n  ret void\n}\n";
    static const char broken[] = "define void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n";
    static const struct {
        const char *expectation, *text;
        enum verdict verdict;
    } rows[] = {
        {"accept", valid, VERDICT_AGREE},
        {"reject", broken, VERDICT_AGREE},
        {"accept", broken, VERDICT_VERIFIER_MISMATCH},
        {"reject", valid, VERDICT_VERIFIER_MISMATCH},
        {"reject", "not IR", VERDICT_INVALID_INPUT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = g_strconcat("; expect-verifier: ", rows[i].expectation,
                                            " self-use\n", rows[i].text, NULL);
        g_autoptr(check_result) result = check_program(text, "", NULL);
        assert_verdict(result, rows[i].verdict,
                       rows[i].verdict == VERDICT_VERIFIER_MISMATCH ? "self-use" : NULL);
    }
}

TEST(a_refusal_counts_though_its_ir_cannot_be_printed) {
    const char *text =
        "; expect-verifier: reject relocate-index\n"
        "define ptr addrspace(1) @f(ptr %g, ptr addrspace(1) %r) gc \"statepoint-example\" {\n"
        "  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0("
        "i64 0, i32 0, ptr elementtype(void ()) %g, i32 0, i32 0, i32 0, i32 0) "
        "[\"gc-live\"(ptr addrspace(1) %r)]\n"
        "  %m = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, "
        "i32 1000000000)\n"
        "  ret ptr addrspace(1) %m\n"
        "}\n";
    g_autoptr(check_result) result = check_program(text, "", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_constant_is_wrong_code),
        cmocka_unit_test(a_dropped_store_is_wrong_code),
        cmocka_unit_test(a_signal_is_wrong_code),
        cmocka_unit_test(a_hang_is_wrong_code_and_keeps_the_output),
        cmocka_unit_test(the_optimized_module_tells_which_end_is_at_fault),
        cmocka_unit_test(one_wrong_value_of_a_freeze_puts_the_passes_at_fault),
        cmocka_unit_test(a_refusal_counts_though_its_ir_cannot_be_printed),
        cmocka_unit_test(a_broken_module_is_invalid_output),
        cmocka_unit_test(broken_machine_code_is_invalid_output),
        cmocka_unit_test(a_dropped_relocation_is_wrong_code),
        cmocka_unit_test(a_circle_of_frames_does_not_trap_the_collector),
        cmocka_unit_test(endless_collections_are_a_hang),
        cmocka_unit_test(a_changed_deopt_value_is_wrong_code),
        cmocka_unit_test(a_wrong_stack_map_slot_is_wrong_code),
        cmocka_unit_test(a_swapped_variadic_argument_is_wrong_code),
        cmocka_unit_test(a_skipped_cleanup_is_wrong_code),
        cmocka_unit_test(a_crash_has_a_signature),
        cmocka_unit_test(a_crash_counts_without_a_defined_result),
        cmocka_unit_test(a_hang_of_the_compiler_is_a_finding_unless_it_was_asked_for),
        cmocka_unit_test(the_verifier_is_held_to_what_a_case_expects),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
