#include "tests/support/testing.h"

#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/libllvm/symbols.h"
#include "tests/support/preconditions.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char SAMPLE[] = "declare i32 @llvm.smax.i32(i32, i32)\n"
                             "define i32 @f(i32 %x) {\n"
                             "  %sum = add i32 %x, 1\n"
                             "  %most = call i32 @llvm.smax.i32(i32 %sum, i32 0)\n"
                             "  ret i32 %most\n"
                             "}\n";

static const char *const MISUSED[] = {
    "LLVMPositionBuilder",
    "LLVMConstInt",
    "LLVMBuildTrunc",
    "LLVMGetOperand",
    "LLVMGetFirstUse",
    "LLVMReplaceAllUsesWith",
    "LLVMInstructionEraseFromParent",
    "LLVMIntrinsicGetName",
    "LLVMBuildCallWithOperandBundles",
    "LLVMGetIntTypeWidth",
    "LLVMSetValueName2",
    "LLVMCreateEnumAttribute",
    "LLVMDeleteFunction",
};

// Calls MISUSED[which], in the wrong way or in a right one.
static void call(LLVMModuleRef module, unsigned which, bool wrong) {
    LLVMValueRef sum = named_instruction(module, "sum"), most = named_instruction(module, "most");
    LLVMValueRef ret = LLVMGetNextInstruction(most), one = LLVMGetOperand(sum, 1);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef i8 = LLVMInt8TypeInContext(context), i64 = LLVMInt64TypeInContext(context);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(ret);
    LLVMValueRef arguments[] = {sum, wrong ? LLVMConstNull(i8) : one};
    size_t length;
    switch (which) {
    case 0:
        LLVMPositionBuilder(builder, LLVMGetInstructionParent(sum), wrong ? NULL : sum);
        break;
    case 1:
        LLVMConstInt(i8, UINT64_MAX, !wrong);
        break;
    case 2:
        LLVMBuildTrunc(builder, sum, wrong ? i64 : i8, "");
        break;
    case 3:
        LLVMGetOperand(sum, wrong ? 2 : 1);
        break;
    case 4:
        LLVMGetFirstUse(wrong ? one : sum);
        break;
    case 5:
        LLVMReplaceAllUsesWith(sum, arguments[1]);
        break;
    case 6:
        LLVMInstructionEraseFromParent(wrong ? sum : ret);
        break;
    case 7:
        LLVMIntrinsicGetName(wrong ? LLVMGetIntrinsicID(ir_callee(most))
                                   : LLVMLookupIntrinsicID("llvm.trap", strlen("llvm.trap")),
                             &length);
        break;
    case 8:
        LLVMBuildCallWithOperandBundles(builder, LLVMGetCalledFunctionType(most), ir_callee(most),
                                        arguments, 2, NULL, 0, "");
        break;
    case 9:
        LLVMGetIntTypeWidth(wrong ? LLVMFloatTypeInContext(context) : i8);
        break;
    case 10:
        LLVMSetValueName2(wrong ? ret : sum, "name", strlen("name"));
        break;
    case 11:
        LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName("cold", 4), wrong);
        break;
    default:
        LLVMDeleteFunction(wrong ? ir_callee(most) : ir_function_of(most));
    }
}

// As in a check, the child's fate tells the test nothing.
static char *violations_in_child(unsigned which, bool wrong) {
    g_autoptr(ir_case) sample = parse_valid(SAMPLE);
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGSEGV, SIG_DFL);
        close(STDERR_FILENO);
        call(sample->module, which, wrong);
        _exit(EXIT_SUCCESS);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    return take_violations();
}

TEST(illegal_calls_are_caught_and_legal_ones_pass) {
    for (unsigned i = 0; i < G_N_ELEMENTS(MISUSED); i++) {
        g_autofree char *none = violations_in_child(i, false);
        assert_string_equal(none, "");
        g_autofree char *some = violations_in_child(i, true);
        g_autofree char *expected = g_strdup_printf("illegal call of %s;", MISUSED[i]);
        if (!g_str_has_prefix(some, expected))
            fail_msg("%s: %s", MISUSED[i], some);
    }
}

// A test program of its own, in which all seems to go well.
static int violate_unnoticed(void) {
    if (load_llvm(NULL) != 0)
        return EXIT_SUCCESS;
    if (fork() == 0) {
        LLVMGetIntTypeWidth(LLVMFloatTypeInContext(LLVMContextCreate()));
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
    return EXIT_SUCCESS;
}

TEST(a_violation_in_a_child_fails_the_test_program) {
    g_autofree char *said = NULL;
    int status;
    assert_true(g_spawn_command_line_sync("/proc/self/exe violate", NULL, &said, &status, NULL));
    assert_int_equal(status, W_EXITCODE(EXIT_FAILURE, 0));
    assert_non_null(strstr(said, "illegal call of LLVMGetIntTypeWidth"));
}

static void find_api_names(const char *path, GHashTable *names) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, entry, NULL);
        find_api_names(inner, names);
    }
    if (!g_str_has_suffix(path, ".c") && !g_str_has_suffix(path, ".h"))
        return;
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GRegex) regex = g_regex_new("//.*|\\bLLVM\\w+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        if (llvm_slot(name))
            g_hash_table_add(names, g_steal_pointer(&name));
    }
}

TEST(every_function_that_the_project_calls_has_a_rule) {
    static const char *const folders[] = {"support", "ir", "oracles", "mutators", "harness"};
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        find_api_names(folders[i], names);
    assert_true(g_hash_table_contains(names, "LLVMRunPasses"));
    assert_false(has_precondition_rule("LLVMBuildCatchSwitch"));

    g_autoptr(GString) missing = g_string_new(NULL);
    g_autofree const char **list = (const char **)g_hash_table_get_keys_as_array(names, NULL);
    for (const char **name = list; *name; name++) {
        if (!has_precondition_rule(*name))
            g_string_append_printf(missing, " %s", *name);
    }
    if (missing->len)
        fail_msg("add to tests/support/precondition_rules.c:%s", missing->str);
}

int main(int argc, G_GNUC_UNUSED char **argv) {
    if (argc > 1)
        return violate_unnoticed();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(illegal_calls_are_caught_and_legal_ones_pass),
        cmocka_unit_test(a_violation_in_a_child_fails_the_test_program),
        cmocka_unit_test(every_function_that_the_project_calls_has_a_rule),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
