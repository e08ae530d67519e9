// Assertions, without a build of LLVM that has them: a stand-in for LLVMRunPasses fails them.
#undef NDEBUG

#include "tests/oracles/checking.h"

#include "harness/triage/identity.h"
#include "harness/triage/specimen.h"
#include "ir/libllvm/symbols.h"
#include "oracles/check/assertion.h"

#include <assert.h>
#include <stdio.h>

static void (*in_passes)(void);
static __typeof__(LLVMRunPasses) *real_run_passes;

static LLVMErrorRef run_passes(LLVMModuleRef module, const char *passes,
                               LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef options) {
    // A crash on an empty program too would be put down to the configuration.
    if (in_passes && LLVMGetFirstGlobal(module))
        in_passes();
    return real_run_passes(module, passes, machine, options);
}

static int set_up(void **state) {
    if (load_llvm(state) != 0)
        return 1;
    real_run_passes = *llvm_slot("LLVMRunPasses");
    *llvm_slot("LLVMRunPasses") = run_passes;
    return load_warm_llvm(state);
}

static void fail_assertion(void) {
    const volatile int width = 32;
    assert(width % 64 == 0 && "i32 is not supported in function @f");
}

static void reach_unreachable(void) {
    fputs("Unknown opcode 7!\nUNREACHABLE executed at /src/lib/Target/X86/X86Foo.cpp:12!\n",
          stderr);
    abort();
}

static check_result *check_failing(void (*failure)(void)) {
    in_passes = failure;
    check_result *result = check_sample("scalars.ll", "passes=dce", NULL);
    in_passes = NULL;
    return result;
}

TEST(an_assertion_in_a_pass_is_a_crash_with_its_whole_text) {
    g_autoptr(check_result) result = check_failing(fail_assertion);
    assert_verdict(result, VERDICT_COMPILER_CRASH, "optimizer");
    assert_string_equal(result->message,
                        "Assertion `width % 64 == 0 && \"i32 is not supported in function @f\"' "
                        "failed in assertions_test.c (fail_assertion)");
}

TEST(an_unreachable_keeps_its_message) {
    g_autoptr(check_result) result = check_failing(reach_unreachable);
    assert_verdict(result, VERDICT_COMPILER_CRASH, "optimizer");
    assert_string_equal(result->message, "Unreachable `Unknown opcode 7!' executed in X86Foo.cpp");
}

static void inspect_wrongly(G_GNUC_UNUSED LLVMModuleRef module) {
    fail_assertion();
}

TEST(an_assertion_in_a_call_of_our_own_is_no_finding) {
    for (enum stage stage = STAGE_PARSE; stage <= STAGE_RUN; stage++) {
        const struct fault fault = {stage, inspect_wrongly};
        const struct check_options options = with_fault(&fault);
        g_autoptr(check_result) result = check_sample("scalars.ll", "passes=dce", &options);
        assert_verdict(result, VERDICT_UNSUPPORTED, "diverge itself failed");
    }
}

static finding *filed(const char *diagnostics, const char *caller) {
    finding *found = g_new0(finding, 1);
    found->source = text_bytes("");
    found->result = check_result_new(VERDICT_COMPILER_CRASH, "the optimizer crashes");
    g_ptr_array_add(found->result->stack, g_strdup("llvm::Value::doRAUW"));
    g_ptr_array_add(found->result->stack, g_strdup(caller));
    found->result->message = failed_assertion(diagnostics, found->result->stack);
    assert_non_null(found->result->message);
    found->stock = SCRIPT_CANNOT_TELL;
    identify(found);
    return found;
}

static char *cause_of(const char *diagnostics, const char *caller) {
    const struct reduce_options options = reduce_defaults();
    g_autoptr(finding) found = filed(diagnostics, caller);
    g_autoptr(specimen) subject = specimen_of(found->source, found->result, &options);
    assert_true(specimen_examine(subject));
    return specimen_key(subject);
}

static bool share_an_id(const char *one, const char *one_caller, const char *other,
                        const char *other_caller) {
    g_autofree char *first = cause_of(one, one_caller), *second = cause_of(other, other_caller);
    return g_str_equal(first, second);
}

#define IN_GVN(start, condition)                                                                   \
    start ": bool llvm::GVNPass::load(int): Assertion `" condition "' failed.\n"
#define CAST_BY_CLANG(type)                                                                        \
    "opt: /a/llvm/Support/Casting.h:578: decltype(auto) llvm::cast(From *) [To = " type            \
    ", From = llvm::Value]: Assertion `isa<To>(Val) && \"cast<Ty>() of incompatible type!\"' "     \
    "failed.\n"
#define CAST_BY_GCC(type)                                                                          \
    "diverge: /b/llvm/Support/Casting.h:560: decltype(auto) llvm::cast(From*) [with To = " type    \
    "; From = Value]: Assertion `isa<To>(Val) && \"cast<Ty>() of incompatible type!\"' failed.\n"

TEST(a_bucket_outlasts_a_rebuild) {
    assert_true(share_an_id(IN_GVN("opt: /a/GVN.cpp:10", "Bits == 8"), "llvm::f",
                            IN_GVN("a dump\ndiverge: ../my tree/GVN.cpp:99", "Bits == 8"),
                            "llvm::g"));
    assert_true(share_an_id(CAST_BY_CLANG("llvm::PHINode"), "llvm::f", CAST_BY_GCC("llvm::PHINode"),
                            "llvm::f"));
}

TEST(different_assertions_have_different_buckets) {
    assert_false(share_an_id(IN_GVN("opt: GVN.cpp:10", "Bits == 8"), "llvm::f",
                             IN_GVN("opt: GVN.cpp:10", "Bits == 16"), "llvm::f"));
    assert_false(share_an_id(CAST_BY_GCC("A"), "llvm::f", CAST_BY_GCC("A"), "llvm::g"));
    assert_false(share_an_id(CAST_BY_GCC("A"), "llvm::f", CAST_BY_GCC("B"), "llvm::f"));
    g_autofree char *start = g_strnfill(1000, 'x');
    g_autofree char *one = g_strdup_printf(IN_GVN("opt: GVN.cpp:10", "%s && a"), start);
    g_autofree char *other = g_strdup_printf(IN_GVN("opt: GVN.cpp:10", "%s && b"), start);
    assert_false(share_an_id(one, "llvm::f", other, "llvm::f"));
}

TEST(a_title_has_the_words_and_the_place) {
    g_autoptr(finding) cast = filed(CAST_BY_CLANG("llvm::PHINode"), "llvm::foldPhi");
    assert_string_equal(cast->title,
                        "compiler crash: assertion \"cast<Ty>() of incompatible type!\" in "
                        "Casting.h (cast to llvm::PHINode), under llvm::foldPhi");
    g_autoptr(finding) bare = filed(IN_GVN("opt: GVN.cpp:10", "Bits == 8"), "llvm::f");
    assert_string_equal(bare->title, "compiler crash: assertion \"Bits == 8\" in GVN.cpp (load)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assertion_in_a_pass_is_a_crash_with_its_whole_text),
        cmocka_unit_test(an_unreachable_keeps_its_message),
        cmocka_unit_test(an_assertion_in_a_call_of_our_own_is_no_finding),
        cmocka_unit_test(a_bucket_outlasts_a_rebuild),
        cmocka_unit_test(different_assertions_have_different_buckets),
        cmocka_unit_test(a_title_has_the_words_and_the_place),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
