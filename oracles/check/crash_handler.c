#include "oracles/check/crash_handler.h"

#include "ir/libllvm/running_passes.h"
#include "ir/libllvm/symbols.h"
#include "oracles/check/child_report.h"

#include <execinfo.h>
#include <stdio.h>
#include <unistd.h>

enum { LARGEST_FRAME = 1 << 14 };

static bool watching;
static const int watched_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGPROF};

// The calls that hand LLVM a whole module. An assertion in any other is about how diverge uses the
// C API. None has more than six arguments, and all are integers or pointers.
#define COMPILER_CALLS(X)                                                                          \
    X(LLVMParseIRInContext)                                                                        \
    X(LLVMVerifyModule) X(LLVMRunPasses) X(LLVMTargetMachineEmitToMemoryBuffer)

typedef uintptr_t api_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static volatile sig_atomic_t in_compiler;

#define DEFINE_WRAPPER(name)                                                                       \
    static api_function *real_##name;                                                              \
    static uintptr_t wrap_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,  \
                                 uintptr_t f) {                                                    \
        in_compiler = true;                                                                        \
        const uintptr_t result = real_##name(a, b, c, d, e, f);                                    \
        in_compiler = false;                                                                       \
        return result;                                                                             \
    }
COMPILER_CALLS(DEFINE_WRAPPER)

static api_function *intercept(const char *name, api_function *wrapper) {
    void **slot = llvm_slot(name);
    api_function *real = *slot;
    *slot = wrapper;
    return real;
}

void crash_handler_prepare(void) {
    if (real_LLVMRunPasses)
        return;
#define INSTALL_WRAPPER(name) real_##name = intercept(#name, wrap_##name);
    COMPILER_CALLS(INSTALL_WRAPPER)
    running_passes_prepare();
    void *frame;
    backtrace(&frame, 1); // Its first call opens a library.
}

static void unblock_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

// Each step may crash in turn, so what is known goes to the report first.
static _Noreturn void record_crash(enum crash_kind kind, int signal) {
    struct crash crash = {kind, signal, .passes_at = lseek(STDERR_FILENO, 0, SEEK_CUR)};
    child_report_put(FIELD_CRASH, &crash, sizeof crash);
    crash_handler_stop();
    running_passes_print();
    crash.depth = backtrace(crash.frames, CRASH_FRAMES);
    child_report_put(FIELD_CRASH, &crash, sizeof crash);
    _exit(EXIT_FAILURE);
}

static void on_signal(int signal, siginfo_t *details, void *context) {
    if (!watching)
        _exit(EXIT_FAILURE); // A second trap, while the first was being recorded.
    if (details->si_code == SI_USER && details->si_pid != getpid())
        raise(SIGKILL); // Someone's `kill` is not a crash.
    if (signal == SIGABRT && !in_compiler)
        child_report_put_text(FIELD_REASON, ABORTED_IN_OWN_CALL);
    const greg_t stack_pointer = ((const ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
    if (signal == SIGSEGV && llabs((greg_t)details->si_addr - stack_pointer) < LARGEST_FRAME)
        record_crash(CRASH_STACK_OVERFLOW, signal);
    record_crash(signal == SIGPROF ? CRASH_TIMEOUT : CRASH_SIGNAL, signal);
}

void crash_handler_stray_trap(void) {
    if (!watching)
        return;
    unblock_signals();
    record_crash(CRASH_SIGNAL, SIGTRAP);
}

static void on_fatal_error(const char *reason) {
    child_report_put_text(FIELD_MESSAGE, reason);
    record_crash(CRASH_FATAL_ERROR, 0);
}

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, G_GNUC_UNUSED void *context) {
    const LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
    if (severity != LLVMDSError && severity != LLVMDSWarning)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    if (severity == LLVMDSError) {
        child_report_put_text(FIELD_MESSAGE, text);
        record_crash(CRASH_DIAGNOSTIC, 0);
    }
    dprintf(STDERR_FILENO, "warning: %s\n", text);
    LLVMDisposeMessage(text);
}

void crash_handler_start(void) {
    static char handler_stack[256 << 10];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < G_N_ELEMENTS(watched_signals); i++)
        sigaction(watched_signals[i], &action, NULL);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    struct sigaction on_trap;
    sigaction(SIGTRAP, NULL, &on_trap);
    if (on_trap.sa_handler == SIG_DFL)
        sigaction(SIGTRAP, &action, NULL);
    unblock_signals();
    watching = true;
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

void crash_handler_diagnostics(LLVMContextRef context) {
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, NULL);
}

void crash_handler_stop(void) {
    watching = false;
    for (size_t i = 0; i < G_N_ELEMENTS(watched_signals); i++)
        signal(watched_signals[i], SIG_DFL);
}

uint64_t cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}
