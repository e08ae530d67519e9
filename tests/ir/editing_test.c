#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "tests/support/testing.h"

static const char loop[] = "declare i32 @personality(...)\n"
                           "declare i32 @next(i32)\n"
                           "define i32 @f(i32 %n, i8 signext %k) personality ptr @personality {\n"
                           "entry:\n"
                           "  switch i8 %k, label %body [i8 1, label %body  i8 7, label %done]\n"
                           "body:\n"
                           "  %i = phi i32 [0, %entry], [0, %entry], [%j, %body]\n"
                           "  %j = call i32 @next(i32 noundef %i) [\"deopt\"(i32 %n)]\n"
                           "  %more = icmp ult i32 %j, %n\n"
                           "  br i1 %more, label %body, label %try\n"
                           "try:\n"
                           "  %last = invoke i32 @next(i32 %j) to label %good unwind label %pad\n"
                           "good:\n"
                           "  %twice = add i32 %last, %last\n"
                           "  br label %done\n"
                           "pad:\n"
                           "  %seen = phi i32 [%j, %try]\n"
                           "  %caught = landingpad { ptr, i32 } cleanup\n"
                           "  br label %done\n"
                           "done:\n"
                           "  %r = phi i32 [1, %entry], [%twice, %good], [%seen, %pad]\n"
                           "  ret i32 %r\n"
                           "}\n";

static LLVMValueRef terminator_after(const ir_case *parsed, const char *name) {
    return LLVMGetBasicBlockTerminator(
        LLVMGetInstructionParent(named_instruction(parsed->module, name)));
}

static LLVMValueRef entry_switch(const ir_case *parsed) {
    return LLVMGetBasicBlockTerminator(
        LLVMGetEntryBasicBlock(LLVMGetNamedFunction(parsed->module, "f")));
}

TEST(branches_read_the_same_on_every_version) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    LLVMValueRef branch = terminator_after(parsed, "more");
    assert_int_equal(ir_opcode(branch), LLVMBr);
    assert_ptr_equal(ir_branch_condition(branch), named_instruction(parsed->module, "more"));
    assert_null(ir_branch_condition(terminator_after(parsed, "twice")));
    assert_int_equal(LLVMConstIntGetZExtValue(ir_switch_case(entry_switch(parsed), 2)), 7);
}

TEST(splitting_a_loop_keeps_its_phis) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    LLVMBasicBlockRef head = ir_split_before(named_instruction(parsed->module, "more"));
    assert_verifies(parsed->module);
    assert_ptr_equal(LLVMGetInstructionParent(named_instruction(parsed->module, "j")), head);
    assert_ptr_equal(LLVMGetSuccessor(terminator_after(parsed, "more"), 0), head);
}

TEST(one_of_two_equal_edges_can_be_split) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    LLVMBasicBlockRef middle = ir_split_edge(entry_switch(parsed), 1);
    assert_verifies(parsed->module);
    assert_non_null(ir_phi_value(named_instruction(parsed->module, "i"), middle));
}

TEST(cutting_edges_prunes_blocks_and_phis) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    LLVMValueRef function = LLVMGetNamedFunction(parsed->module, "f");
    ir_cut_from(named_instruction(parsed->module, "more"));
    assert_true(ir_remove_unreachable_blocks(function));
    assert_verifies(parsed->module);
    assert_int_equal(LLVMCountBasicBlocks(function), 3);
    ir_keep_successor(entry_switch(parsed), 2);
    assert_true(ir_remove_unreachable_blocks(function));
    assert_verifies(parsed->module);
    assert_int_equal(module_instruction_count(parsed->module), 3);
}

TEST(an_invoke_result_exists_only_on_the_normal_edge) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    g_autoptr(dominators) tree = dominators_new(LLVMGetNamedFunction(parsed->module, "f"));
    LLVMValueRef last = named_instruction(parsed->module, "last");
    LLVMValueRef in_pad = terminator_after(parsed, "caught");
    assert_true(value_is_available(tree, last, named_instruction(parsed->module, "twice")));
    assert_false(value_is_available(tree, last, in_pad));
    assert_false(value_is_available(tree, last, last));
    g_autoptr(GPtrArray) values = available_values(tree, in_pad);
    assert_int_equal(values->len, 7);
    assert_false(g_ptr_array_find(values, last, NULL));
}

TEST(calls_and_invokes_change_places) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    LLVMValueRef invoke = named_instruction(parsed->module, "last");
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(invoke);
    g_autoptr(call_plan) plan = call_plan_read(named_instruction(parsed->module, "j"));
    plan->unwind = pad;
    LLVMValueRef made = call_replace(named_instruction(parsed->module, "j"), plan);
    LLVMValueRef before = named_instruction(parsed->module, "i");
    LLVMBasicBlockRef from = LLVMGetInstructionParent(made);
    LLVMAddIncoming(LLVMGetFirstInstruction(pad), &before, &from, 1);
    assert_verifies(parsed->module);
    assert_non_null(ir_attribute(made, 1, "noundef"));
    g_autoptr(GPtrArray) deopt = ir_bundle(made, "deopt");
    assert_int_equal(deopt->len, 1);

    g_autoptr(call_plan) plain = call_plan_read(invoke);
    plain->normal = plain->unwind = NULL;
    assert_non_null(LLVMIsACallInst(call_replace(invoke, plain)));
    assert_verifies(parsed->module);
}

TEST(functions_are_cloned_retyped_and_removed) {
    g_autoptr(ir_case) parsed = parse_valid(loop);
    const unsigned size = module_instruction_count(parsed->module);
    LLVMValueRef copy = function_clone(LLVMGetNamedFunction(parsed->module, "f"), "g");
    assert_verifies(parsed->module);
    assert_int_equal(module_instruction_count(parsed->module), 2 * size);

    LLVMTypeRef byte = LLVMInt8TypeInContext(parsed->context);
    LLVMTypeRef type = LLVMFunctionType(LLVMInt32TypeInContext(parsed->context),
                                        (LLVMTypeRef[]){byte, byte}, 2, false);
    copy = function_retype(copy, type, (int[]){1, NEW_PARAMETER});
    assert_verifies(parsed->module);
    assert_string_equal(ir_name(copy), "g");
    assert_non_null(ir_attribute(copy, 1, "signext"));

    module_remove_unused(parsed->module, true);
    assert_int_equal(module_instruction_count(parsed->module), size);
    function_delete_body(LLVMGetNamedFunction(parsed->module, "f"));
    assert_verifies(parsed->module);
    module_remove_unused(parsed->module, true);
    assert_null(LLVMGetFirstFunction(parsed->module));
}

TEST(a_relocate_in_a_pad_finds_its_statepoint) {
    g_autoptr(ir_case) parsed = parse_valid(
        "declare void @g()\n"
        "define void @f(ptr addrspace(1) %a, ptr addrspace(1) %b) gc \"statepoint-example\"\n"
        "    personality ptr @g {\n"
        "  %t = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(\n"
        "      i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0)\n"
        "      [\"gc-live\"(ptr addrspace(1) %a, ptr addrspace(1) %b)]\n"
        "      to label %good unwind label %pad\n"
        "good:\n"
        "  ret void\n"
        "pad:\n"
        "  %l = landingpad token cleanup\n"
        "  %m = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %l, i32 0, i32 1)\n"
        "  ret void\n"
        "}\n");
    LLVMValueRef relocate = named_instruction(parsed->module, "m");
    LLVMValueRef statepoint = named_instruction(parsed->module, "t");
    assert_ptr_equal(statepoint_of(relocate), statepoint);
    assert_int_equal(relocate_derived_index(relocate), 1);
    g_autoptr(GPtrArray) projections = statepoint_projections(statepoint);
    assert_int_equal(projections->len, 1);
    g_autofree char *pipeline = case_pipeline(parsed->module, &parsed->header.config);
    assert_string_equal(pipeline, "default<O2>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branches_read_the_same_on_every_version),
        cmocka_unit_test(splitting_a_loop_keeps_its_phis),
        cmocka_unit_test(one_of_two_equal_edges_can_be_split),
        cmocka_unit_test(cutting_edges_prunes_blocks_and_phis),
        cmocka_unit_test(an_invoke_result_exists_only_on_the_normal_edge),
        cmocka_unit_test(calls_and_invokes_change_places),
        cmocka_unit_test(functions_are_cloned_retyped_and_removed),
        cmocka_unit_test(a_relocate_in_a_pad_finds_its_statepoint),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
