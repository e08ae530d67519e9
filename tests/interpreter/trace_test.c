// What a run records: the trace, the deopt log and the families.
#include "ir/instructions.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/interpreter/trace.h"
#include "tests/support/testing.h"

static execution *run_traced(const ir_case *parsed) {
    execution *run =
        interpret(parsed->module, &(struct run_options){.limits = CAMPAIGN_LIMITS, .trace = true});
    assert_int_equal(run->verdict, VERDICT_AGREE);
    return run;
}

#define FACTS(name) trace_facts(run->trace, named_instruction(parsed->module, name))

TEST(a_loop_leaves_ranges_flags_and_counts) {
    g_autoptr(ir_case) parsed = parse_valid("@g = constant [8 x i8] zeroinitializer, align 4\n"
                                            "define i32 @main() {\n"
                                            "entry: br label %loop\n"
                                            "loop: %i = phi i8 [-2, %entry], [%next, %loop]\n"
                                            "  %next = add i8 %i, 1\n"
                                            "  %at = getelementptr i8, ptr @g, i64 2\n"
                                            "  %open = freeze i8 poison\n"
                                            "  %more = icmp ne i8 %next, 3\n"
                                            "  br i1 %more, label %loop, label %end\n"
                                            "end: ret i32 0\n"
                                            "dead: %never = add i8 1, 1 unreachable }");
    g_autoptr(execution) run = run_traced(parsed);
    assert_int_equal(FACTS("i")->count, 5);
    assert_int_equal(FACTS("i")->signed_min, -2);
    assert_int_equal(FACTS("i")->signed_max, 2);
    assert_int_equal(FACTS("i")->unsigned_max, 255);
    assert_false(FACTS("i")->invariant);
    assert_int_equal(FACTS("next")->flags_held, FLAG_NSW);
    assert_true(FACTS("at")->invariant && !FACTS("at")->ever_unfixed &&
                !FACTS("at")->always_writable);
    assert_int_equal(FACTS("at")->flags_held, FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW);
    assert_int_equal(FACTS("at")->alignment, 2);
    assert_int_equal(FACTS("at")->bytes_after, 6);
    assert_true(FACTS("open")->ever_unfixed);
    assert_null(FACTS("never"));
    assert_null(trace_constant(run->trace, named_instruction(parsed->module, "open")));

    LLVMValueRef next = named_instruction(parsed->module, "next");
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(next);
    assert_int_equal(LLVMConstIntGetSExtValue(trace_constant(run->trace, next)), -1);
    assert_int_equal(trace_block_count(run->trace, loop), 5);
    assert_int_equal(trace_edge_count(run->trace, LLVMGetBasicBlockTerminator(loop), 0), 4);
    assert_int_equal(run->families, FAMILY_BIT(FAMILY_ARITH) | FAMILY_BIT(FAMILY_PHI));
}

TEST(a_collection_logs_deopt_state_from_the_outside_in) {
    g_autoptr(ir_case) parsed = parse_valid(
        "declare ptr addrspace(1) @dv_gc_alloc(i64) declare void @dv_gc_collect()\n"
        "define i8 @inner() noinline { call void @dv_gc_collect() [\"deopt\"(i8 undef)] ret i8 4 "
        "}\n"
        "define i8 @thunk() noinline { %passed = musttail call i8 @inner() ret i8 %passed }\n"
        "define i32 @main() gc \"statepoint-example\" {\n"
        "  %first = call ptr addrspace(1) @dv_gc_alloc(i64 8)\n"
        "  %second = call ptr addrspace(1) @dv_gc_alloc(i64 8)\n"
        "  %inside = getelementptr i8, ptr addrspace(1) %second, i64 3\n"
        "  %r = call i8 @thunk() [\"deopt\"(i16 258, ptr addrspace(1) %inside)]\n"
        "  ret i32 0 }");
    g_autoptr(execution) run = run_traced(parsed);
    assert_int_equal(run->behaviour.deopt->len, 3);
    const struct deopt_value *log = &g_array_index(run->behaviour.deopt, struct deopt_value, 0);
    assert_true(log[0].kind == DEOPT_BITS && log[0].bits == 16);
    assert_memory_equal(log[0].bytes, "\2\1", 2);
    assert_true(log[1].kind == DEOPT_REFERENCE && log[1].object == 1 && log[1].offset == 3);
    assert_int_equal(log[2].kind, DEOPT_ANY);
    assert_true(FACTS("r")->ever_collected && FACTS("passed")->ever_collected);
    assert_false(FACTS("first")->ever_collected);
    assert_int_equal(FACTS("passed")->unsigned_max, 4);
    assert_true(run->families & FAMILY_BIT(FAMILY_STATEPOINT));
}

TEST(only_unchecked_metadata_is_stripped) {
    g_autoptr(ir_case) parsed =
        parse_valid("define i8 @f(ptr %p) {\n"
                    "  %r = load i8, ptr %p, !noundef !{}, !invariant.group !{}\n"
                    "  ret i8 %r }");
    strip_unmodelled_metadata(parsed->module);
    g_autofree char *text = ir_describe(named_instruction(parsed->module, "r"));
    assert_non_null(strstr(text, "!noundef"));
    assert_null(strstr(text, "!invariant.group"));
}

static bool keeps_loop_hint(const char *hint, const char *sum) {
    g_autofree char *source =
        g_strdup_printf("define void @f() {\n"
                        "  br label %%loop\n"
                        "loop:\n"
                        "  %%sum = %s\n"
                        "  br label %%loop, !llvm.loop !0 }\n"
                        "!0 = distinct !{!0, !{}, !{!\"llvm.loop.%s\", i32 4}}",
                        sum, hint);
    g_autoptr(ir_case) parsed = parse_valid(source);
    strip_unmodelled_metadata(parsed->module);
    return LLVMHasMetadata(LLVMGetNextInstruction(named_instruction(parsed->module, "sum")));
}

TEST(no_hint_lets_floats_be_reordered) {
    assert_false(keeps_loop_hint("vectorize.width", "fadd float 1.0, 2.0"));
    assert_true(keeps_loop_hint("vectorize.width", "add i8 1, 2"));
    assert_true(keeps_loop_hint("unroll.count", "fadd float 1.0, 2.0"));
}

TEST(unchecked_claims_about_addresses_are_stripped) {
    g_autoptr(ir_case) parsed =
        parse_valid("@g = global i8 0, !absolute_symbol !{i64 0, i64 256}\n"
                    "define ptr @f(i1 %c) {\n"
                    "  %r = select i1 %c, ptr @g, ptr null, !is_base_value !{}\n"
                    "  ret ptr %r }");
    strip_unmodelled_metadata(parsed->module);
    g_autofree char *text = ir_describe(LLVMGetNamedGlobal(parsed->module, "g"));
    assert_null(strstr(text, "!absolute_symbol"));
    assert_false(LLVMHasMetadata(named_instruction(parsed->module, "r")));
}

TEST(inrange_is_stripped) {
    g_autoptr(ir_case) parsed = parse_valid(
        "@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]\n"
        "define i32 @main() {\n"
        "  %r = load i32, ptr getelementptr inbounds inrange(0, 4) (i8, ptr @table, i64 8)\n"
        "  ret i32 %r\n}");
    strip_unmodelled_metadata(parsed->module);
    g_autofree char *text = ir_describe(named_instruction(parsed->module, "r"));
    assert_non_null(strstr(text, "(i8, ptr @table, i64 8)"));
    assert_null(strstr(text, "inrange"));
}

TEST(main_gets_its_name_as_its_only_argument) {
    g_autoptr(ir_case) parsed = parse_valid("define i32 @main(i32 %argc, ptr %argv) {\n"
                                            "  %at = getelementptr ptr, ptr %argv, i32 %argc\n"
                                            "  %last = load ptr, ptr %at\n"
                                            "  %ends = icmp eq ptr %last, null\n"
                                            "  %status = select i1 %ends, i32 %argc, i32 9\n"
                                            "  ret i32 %status\n}");
    const struct run_options options = {.limits = CAMPAIGN_LIMITS};
    g_autoptr(execution) counted = interpret(parsed->module, &options);
    assert_int_equal(counted->verdict, VERDICT_AGREE);
    assert_int_equal(counted->behaviour.status, 1);

    g_autoptr(ir_case) reader = parse_valid("define i32 @main(i32 %argc, ptr %argv) {\n"
                                            "  %name = load ptr, ptr %argv\n"
                                            "  %letter = load i8, ptr %name, !noundef !{}\n"
                                            "  %status = zext i8 %letter to i32\n"
                                            "  ret i32 %status\n}");
    g_autoptr(execution) spelled = interpret(reader->module, &options);
    assert_int_equal(spelled->verdict, VERDICT_NONDETERMINISTIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_leaves_ranges_flags_and_counts),
        cmocka_unit_test(a_collection_logs_deopt_state_from_the_outside_in),
        cmocka_unit_test(only_unchecked_metadata_is_stripped),
        cmocka_unit_test(no_hint_lets_floats_be_reordered),
        cmocka_unit_test(unchecked_claims_about_addresses_are_stripped),
        cmocka_unit_test(inrange_is_stripped),
        cmocka_unit_test(main_gets_its_name_as_its_only_argument),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
