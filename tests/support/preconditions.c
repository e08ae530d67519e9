#include "tests/support/preconditions.h"

#include "ir/libllvm/library.h"
#include "ir/libllvm/symbols.h"
#include "support/words.h"
#include "tests/support/precondition_rules.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { REGISTERS = 6, ARGUMENTS = 10, ALTERNATIVES = 10, REPORT_SIZE = 1 << 14 };

struct alternative {
    LLVMValueRef (*is_a)(LLVMValueRef value);
    bool (*fits)(api_argument argument);
};

struct checked_function {
    char *name;
    void *address;
    const struct precondition_rule *rule;
    struct alternative arguments[ARGUMENTS][ALTERNATIVES + 1];
};

static GPtrArray *functions; // By slot.
static char *report;         // Shared with children, whose deaths are only verdicts.
static pid_t tester;

// The stack as enter_checked_function leaves it.
struct saved_call {
    api_argument registers[REGISTERS];
    double real;
    const char *return_address;
    api_argument on_stack[ARGUMENTS - REGISTERS];
};

__attribute__((visibility("hidden"))) void enter_checked_function(void);
__asm__(".pushsection .text\nenter_checked_function:\n.cfi_startproc\n"
        "sub $56, %rsp\n.cfi_adjust_cfa_offset 56\n"
        "mov %rdi, (%rsp)\nmov %rsi, 8(%rsp)\nmov %rdx, 16(%rsp)\nmov %rcx, 24(%rsp)\n"
        "mov %r8, 32(%rsp)\nmov %r9, 40(%rsp)\nmovsd %xmm0, 48(%rsp)\n"
        "mov %r11, %rdi\nmov %rsp, %rsi\ncall check_call\n"
        "mov (%rsp), %rdi\nmov 8(%rsp), %rsi\nmov 16(%rsp), %rdx\nmov 24(%rsp), %rcx\n"
        "mov 32(%rsp), %r8\nmov 40(%rsp), %r9\nmovsd 48(%rsp), %xmm0\n"
        "add $56, %rsp\n.cfi_adjust_cfa_offset -56\njmp *%rax\n.cfi_endproc\n.popsection");

static bool is_given(const struct alternative *choice) {
    return choice->is_a || choice->fits;
}

static bool fits_any(const struct alternative *choices, api_argument argument) {
    for (const struct alternative *choice = choices; is_given(choice); choice++) {
        if (choice->fits ? choice->fits(argument) : argument.value && choice->is_a(argument.value))
            return true;
    }
    return !is_given(choices);
}

static bool is_legal(const struct checked_function *function, const struct saved_call *call) {
    api_argument arguments[ARGUMENTS];
    for (unsigned i = 0; i < ARGUMENTS; i++) {
        arguments[i] = i < REGISTERS ? call->registers[i] : call->on_stack[i - REGISTERS];
        if (!fits_any(function->arguments[i], arguments[i]))
            return false;
    }
    return !function->rule->holds || function->rule->holds(arguments);
}

static void record_violation(const char *function, const char *return_address) {
    Dl_info program;
    dladdr(&functions, &program);
    g_autofree char *line =
        g_strdup_printf("illegal call of %s; to see where: addr2line -fie %s %#tx\n", function,
                        program.dli_fname, return_address - 1 - (const char *)program.dli_fbase);
    if (strstr(report, line))
        return;
    g_strlcat(report, line, REPORT_SIZE);
    if (getpid() == tester)
        fputs(line, stderr); // The call may be this process's last.
}

// Returns where the call goes on. What it reads may belong to the caller's frame.
__attribute__((used, no_sanitize_address)) static void *check_call(void **slot,
                                                                   const struct saved_call *call) {
    static _Thread_local bool checking; // The rules call the C API too.
    const struct checked_function *function = functions->pdata[slot - llvm_slots];
    if (!checking) {
        checking = true;
        const struct saved_call copy = *call;
        if (!is_legal(function, &copy))
            record_violation(function->name, copy.return_address);
        checking = false;
    }
    return function->address;
}

static bool is_null(api_argument argument) {
    return !argument.value;
}

static struct alternative alternative_named(const char *name) {
    if (g_str_equal(name, "null"))
        return (struct alternative){.fits = is_null};
    for (const struct argument_kind *kind = ARGUMENT_KINDS; kind->name; kind++) {
        if (g_str_equal(kind->name, name))
            return (struct alternative){.fits = kind->fits};
    }
    g_autofree char *symbol = g_strconcat("LLVMIsA", name, NULL);
    const struct alternative choice = {.is_a = dlsym(llvm_loaded()->handle, symbol)};
    if (!choice.is_a)
        g_error("no kind of argument is called %s", name);
    return choice;
}

static void intercept(const char *short_name, const struct precondition_rule *rule) {
    struct checked_function *function = g_new0(struct checked_function, 1);
    function->name = g_strconcat("LLVM", short_name, NULL);
    function->rule = rule;
    g_auto(GStrv) words = g_strsplit(rule->arguments, " ", ARGUMENTS);
    for (unsigned i = 0; words[i]; i++) {
        g_auto(GStrv) names = g_strsplit(words[i], "|", ALTERNATIVES);
        for (unsigned j = 0; names[j] && !g_str_equal(names[j], "-"); j++)
            function->arguments[i][j] = alternative_named(names[j]);
    }
    void **slot = llvm_slot(function->name);
    if (!slot || *slot == (void *)enter_checked_function)
        g_error("%s is misspelt or has two rules", function->name);
    function->address = *slot;
    *slot = (void *)enter_checked_function;
    const int index = (int)(slot - llvm_slots);
    g_ptr_array_set_size(functions, MAX((int)functions->len, index + 1));
    functions->pdata[index] = function;
}

static void fail_on_violations(void) {
    if (getpid() != tester || !*report)
        return;
    fflush(stdout);
    fprintf(stderr, "FAILED: an LLVM with assertions would have aborted:\n%s", report);
    _exit(EXIT_FAILURE);
}

void check_preconditions(void) {
    if (functions)
        return;
    functions = g_ptr_array_new();
    report = mmap(NULL, REPORT_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    tester = getpid();
    if (report == MAP_FAILED || atexit(fail_on_violations) != 0)
        g_error("cannot keep a report of violations");
    for (const struct precondition_rule *rule = PRECONDITION_RULES; rule->functions; rule++) {
        g_auto(GStrv) names = g_strsplit(rule->functions, " ", -1);
        for (char **name = names; *name; name++)
            intercept(*name, rule);
    }
}

bool has_precondition_rule(const char *function) {
    const char *name = function + strlen("LLVM");
    for (const struct precondition_rule *rule = PRECONDITION_RULES; rule->functions; rule++) {
        if (word_is_among(name, rule->functions))
            return true;
    }
    const bool tests_class = g_str_has_prefix(name, "IsA") && g_ascii_isupper(name[3]);
    return tests_class || word_is_among(name, WITHOUT_PRECONDITION);
}

char *take_violations(void) {
    char *lines = g_strdup(report);
    *report = '\0';
    return lines;
}
