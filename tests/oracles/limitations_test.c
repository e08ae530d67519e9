// What LLVM does not promise must never become a finding.
#include "tests/oracles/checking.h"

#include "ir/libllvm/library.h"
#include "oracles/check/signature.h"
#include "oracles/limitations/limitations.h"

#define REF "ptr addrspace(1)"
#define GC " gc \"statepoint-example\" "

static const char declarations[] = "declare " REF " @dv_gc_alloc(i64) \"gc-leaf-function\"\n"
                                   "declare void @dv_gc_collect()\n"
                                   "declare i32 @__gxx_personality_v0(...)\n";

static const char *limitation_of_body(const char *body) {
    g_autofree char *text =
        g_strconcat(declarations, "define void @f(" REF " %r, ptr %p)" GC,
                    "personality ptr @__gxx_personality_v0 {\n", body, "\n  ret void\n}\n", NULL);
    g_autoptr(ir_case) parsed = parse_valid(text);
    return module_limitation(parsed->module);
}

#define PAD(type, rest)                                                                            \
    "invoke void @dv_gc_collect() to label %done unwind label %pad\n"                              \
    "pad:\n  %e = landingpad " type " cleanup\n" rest "\ndone:"

#define PASS_ERROR                                                                                 \
    "call swiftcc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 "   \
    "0, "                                                                                          \
    "i32 0, ptr elementtype(void (ptr)) %p, i32 1, i32 0, ptr swifterror %e, i32 0, i32 0)"

TEST(each_shape_is_told_from_its_supported_neighbour) {
    static const char *const rows[][3] = {
        {"va_arg", "va_arg ptr %p, i128", "va_arg ptr %p, i64"},
        {"va_arg", "va_arg ptr %p, <4 x i32>", "va_arg ptr %p, <4 x float>"},
        {"scalable", "load <vscale x 2 x i8>, ptr %p", "load <2 x i8>, ptr %p"},
        {"convention", "call amdgpu_gfx void %p()", "call preserve_mostcc void %p()"},
        {"another target", "call i1 @llvm.test.set.loop.iterations.i32(i32 1)",
         "call i1 @llvm.is.constant.i32(i32 1)"},
        {"async", "call token @llvm.coro.id.async(i32 8, i32 8, i32 1, ptr %p)",
         "call i32 @llvm.coro.size.i32()"},
        {"variadic", "call tailcc void (...) %p()", "call swiftcc void (...) %p()"},
        {"GHC", "call ghccc void %p(i1024 0)", "call ghccc void %p(i128 0, double 0.0)"},
        {"swifterror", "%e = alloca ptr\n" PASS_ERROR, "%e = alloca swifterror ptr\n" PASS_ERROR},
        {"aggregates", "load {" REF "}, ptr %p", "load <2 x " REF ">, ptr %p"},
        {"stack objects", "alloca i8, addrspace(1)", "alloca " REF},
        {"casts", "addrspacecast ptr %p to " REF, "getelementptr i8, " REF " %r, i64 1"},
        {"assembly", "call void asm \"\", \"\"()",
         "call void asm \"\", \"\"() \"gc-leaf-function\""},
        {"musttail", "musttail call void @f(" REF " %r, ptr %p)",
         "tail call void @f(" REF " %r, ptr %p)"},
        {"variadic", "call i32 (...) %p()", "call void (...) %p()"},
        {"resume", PAD("token", "resume token %e"), PAD("{ptr, i32}", "resume {ptr, i32} %e")},
        {"landing pad", PAD("{ptr, i32}", "load i8, " REF " %r\nbr label %done"),
         "load i8, " REF " %r\n" PAD("{ptr, i32}", "br label %done")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *found = limitation_of_body(rows[i][1]);
        if (!found || !strstr(found, rows[i][0]))
            fail_msg("%s gives: %s", rows[i][1], found ? found : "nothing");
        if ((found = limitation_of_body(rows[i][2])))
            fail_msg("%s gives: %s", rows[i][2], found);
    }
}

TEST(constrained_floating_point_is_all_or_nothing) {
    static const struct {
        const char *attribute, *neighbour;
        bool is_limited;
    } rows[] = {
        {"strictfp", "fneg float %x", false},
        {"strictfp", "fmul float %x, %x", true},
        {"strictfp", "call float @llvm.fabs.f32(float %x)", false},
        {"strictfp", "call float @llvm.sqrt.f32(float %x) strictfp", true},
        {"strictfp", "call float @llvm.tan.f32(float %x) strictfp", true},
        {"strictfp", "call i8 @llvm.fptosi.sat.i8.f32(float %x) strictfp", false},
        {"strictfp", "call void %p() strictfp", false},
        {"strictfp", "call void %p()", true},
        {"", "fneg float %x", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text =
            g_strdup_printf("define float @f(float %%x, ptr %%p) %s {\n"
                            "  %%r = call float @llvm.experimental.constrained.floor.f32("
                            "float %%x, metadata !\"fpexcept.strict\")\n"
                            "  %s\n"
                            "  ret float %%r\n"
                            "}\n",
                            rows[i].attribute, rows[i].neighbour);
        g_autoptr(ir_case) parsed = parse_valid(text);
        if ((module_limitation(parsed->module) != NULL) != rows[i].is_limited)
            fail_msg("wrong for %s", text);
    }
}

TEST(a_call_that_a_pass_adds_to_a_strict_function_is_compiled) {
    const char *text = "@line = private constant [4 x i8] c\"hi\\0A\\00\"\n"
                       "@x = global double 2.0\n"
                       "declare i32 @printf(ptr, ...)\n"
                       "define i32 @main() strictfp {\n"
                       "  %x = load double, ptr @x\n"
                       "  %r = call i32 @llvm.experimental.constrained.fptosi.i32.f64(double %x, "
                       "metadata !\"fpexcept.strict\") strictfp\n"
                       "  call i32 (ptr, ...) @printf(ptr @line) strictfp\n"
                       "  ret i32 %r\n"
                       "}\n";
    g_autoptr(check_result) result = check_program(text, "passes=instcombine", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
}

TEST(a_narrow_stride_needs_llvm_22) {
    assert_null(limitation_of_body("call <2 x i8> @llvm.matrix.column.major.load.v2i8.i64("
                                   "ptr %p, i64 9, i1 false, i32 1, i32 2)"));
    const char *narrow = limitation_of_body("call <2 x i8> @llvm.matrix.column.major.load.v2i8.i8("
                                            "ptr %p, i8 9, i1 false, i32 1, i32 2)");
    assert_int_equal(narrow != NULL, llvm_major() < 22);
}

TEST(a_shape_that_inlining_makes_is_unsupported) {
    g_autofree char *text =
        g_strconcat(declarations,
                    "define void @step() personality ptr @__gxx_personality_v0 {\n"
                    "  invoke void @dv_gc_collect() to label %done unwind label %pad\n"
                    "pad:\n"
                    "  %e = landingpad {ptr, i32} catch ptr null\n"
                    "  br label %done\n"
                    "done:\n"
                    "  ret void\n"
                    "}\n"
                    "define i32 @main()" GC "{\n"
                    "  %r = call " REF " @dv_gc_alloc(i64 4)\n"
                    "  call void @step()\n"
                    "  %v = load i32, " REF " %r\n"
                    "  ret i32 %v\n"
                    "}\n",
                    NULL);
    g_autoptr(check_result) apart = check_program(text, "passes=none", NULL);
    assert_verdict(apart, VERDICT_AGREE, NULL);
    g_autoptr(check_result) inlined = check_program(text, "passes=inline", NULL);
    assert_verdict(inlined, VERDICT_UNSUPPORTED, "landing pad");
}

TEST(deopt_values_that_inlining_drops_are_not_missed) {
    g_autofree char *text = g_strconcat(declarations,
                                        "define void @inner()" GC "{\n"
                                        "  call void @dv_gc_collect()\n"
                                        "  call void @dv_gc_collect() [\"deopt\"(i32 2)]\n"
                                        "  ret void\n"
                                        "}\n"
                                        "define i32 @main()" GC "{\n"
                                        "  call void @inner() [\"deopt\"(i32 1)]\n"
                                        "  ret i32 0\n"
                                        "}\n",
                                        NULL);
    g_autoptr(check_result) apart = check_program(text, "passes=none", NULL);
    assert_verdict(apart, VERDICT_AGREE, NULL);
    assert_int_equal(apart->actual.deopt->len, 3);
    g_autoptr(check_result) inlined = check_program(text, "passes=inline", NULL);
    assert_verdict(inlined, VERDICT_AGREE, NULL);
    assert_int_equal(inlined->actual.deopt->len, 2);
}

TEST(a_reference_that_a_pass_puts_in_memory_is_no_finding) {
    g_autofree char *text = g_strconcat(declarations,
                                        "define i32 @main()" GC "{\n"
                                        "  %r = call " REF " @dv_gc_alloc(i64 4)\n"
                                        "  call void @dv_gc_collect()\n"
                                        "  br label %next\n"
                                        "next:\n"
                                        "  %v = load i32, " REF " %r\n"
                                        "  ret i32 %v\n"
                                        "}\n",
                                        NULL);
    g_autoptr(check_result) result = check_program(text, "passes=reg2mem", NULL);
    assert_verdict(result, VERDICT_UNSUPPORTED, "references in memory");
}

static check_result *check_forwarding(const char *gc, const char *config) {
    g_autofree char *text = g_strconcat(declarations,
                                        "define " REF " @same(" REF " %r) noinline" GC "{\n"
                                        "  call void @dv_gc_collect()\n"
                                        "  ret " REF " %r\n"
                                        "}\n"
                                        "define i32 @main()",
                                        gc,
                                        "{\n"
                                        "  %r = call " REF " @dv_gc_alloc(i64 4)\n"
                                        "  %moved = call " REF " @same(" REF " %r)\n"
                                        "  %v = load i32, " REF " %moved\n"
                                        "  ret i32 %v\n"
                                        "}\n",
                                        NULL);
    return check_program(text, config, NULL);
}

TEST(a_reference_that_a_pass_keeps_without_gc_is_no_finding) {
    const char *forwarding = "passes=cgscc(function-attrs),function(instcombine)";
    g_autoptr(check_result) stale = check_forwarding("", forwarding);
    assert_verdict(stale, VERDICT_UNSUPPORTED, "without `gc`");
    g_autoptr(check_result) untouched = check_forwarding("", "passes=none");
    assert_verdict(untouched, VERDICT_AGREE, NULL);
    g_autoptr(check_result) relocated = check_forwarding(GC, forwarding);
    assert_verdict(relocated, VERDICT_AGREE, NULL);
}

TEST(a_relocated_reference_is_not_the_returned_argument) {
    g_autofree char *text = g_strconcat(
        declarations,
        "define " REF " @same(" REF " returned %r)" GC "{\n"
        "  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0("
        "i64 0, i32 0, ptr elementtype(void ()) @dv_gc_collect, i32 0, i32 0, i32 0, i32 0) "
        "[\"gc-live\"(" REF " %r)]\n"
        "  %moved = call " REF " @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)\n"
        "  ret " REF " %moved\n"
        "}\n"
        "define i32 @main()" GC "{\n"
        "  %r = call " REF " @dv_gc_alloc(i64 4)\n"
        "  %moved = call " REF " @same(" REF " %r)\n"
        "  %v = load i32, " REF " %moved\n"
        "  ret i32 %v\n"
        "}\n",
        NULL);
    g_autoptr(check_result) result = check_program(text, "passes=instcombine", NULL);
    assert_verdict(result, VERDICT_UNSUPPORTED, "`returned` reference");
}

static void make_main_fail(LLVMModuleRef module) {
    LLVMBasicBlockRef last = LLVMGetLastBasicBlock(LLVMGetNamedFunction(module, "main"));
    LLVMValueRef one = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetModuleContext(module)), 1, false);
    LLVMSetOperand(LLVMGetBasicBlockTerminator(last), 0, one);
}

#define ORDERS(promise)                                                                            \
    "@g = global i64 0\n"                                                                          \
    "define void @f(ptr " promise " %p) {\n"                                                       \
    "  %below = icmp ult ptr %p, @g\n"                                                             \
    "  br i1 %below, label %done, label %done\n"                                                   \
    "done:\n"                                                                                      \
    "  ret void\n"                                                                                 \
    "}\n"                                                                                          \
    "define i32 @main() { call void @f(ptr @g) ret i32 0 }\n"

TEST(a_branch_on_a_hidden_address_is_no_ground_for_a_finding) {
    const struct fault fault = {STAGE_CODEGEN, make_main_fail};
    const struct check_options faulty = with_fault(&fault);
    g_autoptr(check_result) intact = check_program(ORDERS("nocapture"), "passes=none", NULL);
    assert_verdict(intact, VERDICT_AGREE, NULL);
    g_autoptr(check_result) excused = check_program(ORDERS("nocapture"), "passes=none", &faulty);
    assert_verdict(excused, VERDICT_UNSUPPORTED, "capture");
    g_autoptr(check_result) found = check_program(ORDERS(""), "passes=none", &faulty);
    assert_verdict(found, VERDICT_WRONG_CODE, NULL);
}

TEST(a_second_call_graph_profile_is_unsupported) {
    const char *text = "define void @f() { ret void }\n"
                       "define i32 @main() !prof !0 { call void @f() ret i32 0 }\n"
                       "!0 = !{!\"function_entry_count\", i64 9}\n";
    g_autoptr(check_result) once = check_program(text, "passes=cg-profile", NULL);
    assert_verdict(once, VERDICT_AGREE, NULL);
    g_autoptr(check_result) twice = check_program(text, "passes=cg-profile,cg-profile", NULL);
    assert_verdict(twice, VERDICT_UNSUPPORTED, "only once");
}

TEST(refusals_and_other_meanings_are_unsupported) {
    static const char *const preludes[] = {
        "target triple = \"aarch64-unknown-linux-gnu\"",
        "target datalayout = \"E-i64:64\"",
        "module asm \"nop\"",
        "define void @f() gc \"home-made\" { ret void }",
        "define void @f() \"no-nans-fp-math\"=\"true\" { ret void }",
        "define i64 @strlen(ptr %s) { ret i64 1 }",
        "define void @f() { call void asm \"nonsense\", \"\"() ret void }",
        "define i1 @f(ptr %p) { %t = call i1 @llvm.type.test(ptr %p, metadata !\"t\") ret i1 %t }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(preludes); i++) {
        g_autofree char *text =
            g_strconcat(preludes[i], "\ndefine i32 @main() { ret i32 0 }", NULL);
        g_autoptr(check_result) result = check_program(text, "passes=none", NULL);
        assert_verdict(result, VERDICT_UNSUPPORTED, NULL);
    }
}

TEST(assembly_that_never_runs_may_change_other_code) {
    g_autoptr(check_result) result = check_program(
        "define void @unused() { call void asm \".macro pause; ud2; .endm\", \"\"() ret void }\n"
        "define i32 @main() { call void asm sideeffect \"pause\", \"\"() ret i32 0 }\n",
        "passes=none", NULL);
    assert_verdict(result, VERDICT_UNSUPPORTED, "may still change other code");
}

TEST(a_function_that_the_runtime_lacks_matters_only_if_it_is_called) {
    g_autoptr(check_result) result =
        check_program("declare void @elsewhere()\n"
                      "define void @unused() { call void @elsewhere() ret void }\n"
                      "define i32 @main() { ret i32 0 }\n",
                      "", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
}

TEST(messages_lose_what_differs_from_case_to_case) {
    static const char *const rows[][2] = {
        {"Cannot select: 0x55d0c8: v4i7 = X86ISD::VSHLI 0x55d1, t4\n  more",
         "Cannot select: X86ISD::VSHLI"},
        {"Cannot select: t12: i64,ch = atomic_swap<(load (s64) from %ir.p)> t0",
         "Cannot select: atomic_swap"},
        {"no register for %value.12 of i129 at 17 in function 'f'", "no register for _ of iN at N"},
        {"Bad machine code: GR64 expected for @\"a b\"", "Bad machine code: GR64 expected for _"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *general = general_message(rows[i][0]);
        assert_string_equal(general, rows[i][1]);
        assert_false(is_deliberate_refusal(rows[i][0]));
    }
    assert_true(is_deliberate_refusal("Cannot select: intrinsic %llvm.x86.aesni.aesenc"));
}

TEST(the_innermost_running_pass_is_named) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_autofree char *optimizer =
        running_pass("Running pass \"gvn<pre>\" on function \"f\"\n"
                     "Running pass \"function(gvn<pre>)\" on module \"\"\n",
                     stack);
    g_autofree char *back_end =
        running_pass("Running pass 'Machine code sinking' on function '@f'\n"
                     "Running pass 'Function Pass Manager' on module ''.\n",
                     stack);
    assert_string_equal(optimizer, "gvn");
    assert_string_equal(back_end, "Machine code sinking");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_is_told_from_its_supported_neighbour),
        cmocka_unit_test(constrained_floating_point_is_all_or_nothing),
        cmocka_unit_test(a_call_that_a_pass_adds_to_a_strict_function_is_compiled),
        cmocka_unit_test(a_narrow_stride_needs_llvm_22),
        cmocka_unit_test(a_shape_that_inlining_makes_is_unsupported),
        cmocka_unit_test(deopt_values_that_inlining_drops_are_not_missed),
        cmocka_unit_test(a_reference_that_a_pass_puts_in_memory_is_no_finding),
        cmocka_unit_test(a_reference_that_a_pass_keeps_without_gc_is_no_finding),
        cmocka_unit_test(a_relocated_reference_is_not_the_returned_argument),
        cmocka_unit_test(a_branch_on_a_hidden_address_is_no_ground_for_a_finding),
        cmocka_unit_test(a_second_call_graph_profile_is_unsupported),
        cmocka_unit_test(refusals_and_other_meanings_are_unsupported),
        cmocka_unit_test(assembly_that_never_runs_may_change_other_code),
        cmocka_unit_test(a_function_that_the_runtime_lacks_matters_only_if_it_is_called),
        cmocka_unit_test(messages_lose_what_differs_from_case_to_case),
        cmocka_unit_test(the_innermost_running_pass_is_named),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
