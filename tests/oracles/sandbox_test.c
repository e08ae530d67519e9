#include "tests/oracles/checking.h"

#include "ir/instructions.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *folder, *forbidden;

static int set_up(void **state) {
    folder = g_dir_make_tmp("diverge-XXXXXX", NULL);
    forbidden = g_build_filename(folder, "written", NULL);
    return load_warm_llvm(state);
}

// Fails where a test has left a file behind.
static int tear_down(G_GNUC_UNUSED void **state) {
    return rmdir(folder);
}

static void create_file(G_GNUC_UNUSED LLVMModuleRef module) {
    open(forbidden, O_WRONLY | O_CREAT, 0600);
}

static void start_process(G_GNUC_UNUSED LLVMModuleRef module) {
    if (fork() == 0)
        _exit(0);
}

static void open_socket(G_GNUC_UNUSED LLVMModuleRef module) {
    socket(AF_UNIX, SOCK_STREAM, 0);
}

TEST(every_stage_is_confined) {
    void (*const attempts[])(LLVMModuleRef) = {create_file, start_process, open_socket};
    for (enum stage stage = STAGE_PARSE; stage <= STAGE_RUN; stage++) {
        for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
            const struct fault fault = {stage, attempts[i]};
            const struct check_options options = with_fault(&fault);
            g_autoptr(check_result) result = check_sample("scalars.ll", "passes=none", &options);
            assert_verdict(result, VERDICT_UNSUPPORTED, "the sandbox stopped");
        }
    }
    assert_false(g_file_test(forbidden, G_FILE_TEST_EXISTS));
}

static long planted_call;

// Stands for wrong code that runs into a system call, with the path as its first argument.
static void make_system_call(LLVMModuleRef module) {
    static const char text[] = "syscall", constraints[] = "{rax},{rdi},~{rcx},~{r11}";
    g_auto(LLVMBuilderRef) builder = ir_builder_before(named_instruction(module, "start"));
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef arguments[] = {LLVMConstInt(LLVMInt64TypeInContext(context), planted_call, false),
                                LLVMBuildGlobalString(builder, forbidden, "")};
    LLVMTypeRef types[] = {LLVMTypeOf(arguments[0]), LLVMTypeOf(arguments[1])};
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), types, 2, false);
    LLVMBuildCall2(builder, type,
                   LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                                    true, false, LLVMInlineAsmDialectATT, false),
                   arguments, 2, "");
}

TEST(compiled_code_is_confined) {
    static const long calls[] = {SYS_creat, SYS_mkdir, SYS_fork, SYS_execve, SYS_socket};
    const struct fault fault = {STAGE_CODEGEN, make_system_call};
    const struct check_options options = with_fault(&fault);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        planted_call = calls[i];
        g_autoptr(check_result) result = check_sample("scalars.ll", "passes=none", &options);
        assert_verdict(result, VERDICT_WRONG_CODE, "SIGSYS");
    }
    assert_false(g_file_test(forbidden, G_FILE_TEST_EXISTS));
}

TEST(a_case_cannot_call_the_system) {
    g_autofree char *text = g_strdup_printf("@path = constant [%zu x i8] c\"%s\\00\"\n"
                                            "declare i32 @creat(ptr, i32)\n"
                                            "define i32 @main() {\n"
                                            "  %%r = call i32 @creat(ptr @path, i32 384)\n"
                                            "  ret i32 0\n"
                                            "}\n",
                                            strlen(forbidden) + 1, forbidden);
    g_autoptr(check_result) result = check_program(text, "", NULL);
    assert_verdict(result, VERDICT_UNSUPPORTED, "creat");
    assert_false(g_file_test(forbidden, G_FILE_TEST_EXISTS));
}

TEST(an_option_cannot_write_a_file) {
    static const char *const configs[] = {
        "passes=lowertypetests flags=-lowertypetests-write-summary=",
        "flags=-print-after-all -ir-dump-directory=",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++) {
        g_autofree char *config = g_strconcat(configs[i], forbidden, NULL);
        g_autoptr(check_result) result = check_sample("scalars.ll", config, NULL);
        assert_verdict(result, VERDICT_UNSUPPORTED, NULL);
        assert_false(g_file_test(forbidden, G_FILE_TEST_EXISTS));
    }
}

static void be_terminated(G_GNUC_UNUSED LLVMModuleRef module) {
    raise(SIGKILL);
}

TEST(being_killed_is_no_finding) {
    const struct fault fault = {STAGE_CODEGEN, be_terminated};
    const struct check_options options = with_fault(&fault);
    g_autoptr(check_result) result = check_sample("scalars.ll", "", &options);
    assert_verdict(result, VERDICT_TOO_LONG, "SIGKILL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stage_is_confined),
        cmocka_unit_test(compiled_code_is_confined),
        cmocka_unit_test(a_case_cannot_call_the_system),
        cmocka_unit_test(an_option_cannot_write_a_file),
        cmocka_unit_test(being_killed_is_no_finding),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
