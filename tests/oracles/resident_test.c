#include "tests/oracles/checking.h"

#include "oracles/check/child_report.h"
#include "support/child.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

struct sample {
    const char *name, *config;
};

// Each leaves behind what would change the next: options, exceptions, a heap, a register allocator.
static const struct sample samples[] = {
    {"scalars.ll", "passes=none codegen=O2"},
    {"scalars.ll", "passes=none codegen=O2 flags=-fast-isel"},
    {"cleanup.ll", "passes=default<O2> codegen=O2 flags=-regalloc=basic"},
    {"moving.ll", "passes=none codegen=O2 flags=-max-registers-for-gc-values=4"},
    {"scalars.ll", "passes=none flags=-no-such-option"},
    {"variadic.ll", "passes=default<O1> codegen=O0 cpu=x86-64-v2"},
    {"moving.ll", "passes=none codegen=O2"},
    {"cleanup.ll", "passes=default<O2> codegen=O2"},
};

static check_result *check_keeping_object(const struct sample *sample) {
    struct check_options options = check_defaults();
    options.keep_object = true;
    options.inputs = 10;
    return check_sample(sample->name, sample->config, &options);
}

// The only child of this process; 0 for none.
static pid_t child_of(pid_t parent) {
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; (name = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", name, "status", NULL);
        g_autofree char *line = g_strdup_printf("\nPPid:\t%d\n", parent), *status = NULL;
        if (g_ascii_isdigit(*name) && g_file_get_contents(path, &status, NULL, NULL) &&
            strstr(status, line))
            return (pid_t)strtol(name, NULL, 10);
    }
    return 0;
}

static pid_t resident_child(void) {
    const pid_t keeper = child_of(getpid());
    return keeper ? child_of(keeper) : 0;
}

static void assert_agrees(void) {
    g_autoptr(check_result) result = check_keeping_object(&samples[0]);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_true(result->compared);
}

static pid_t start_resident(void) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // Its heap cannot be saved, so every check forks.
#endif
    check_keep_child();
    assert_agrees();
    const pid_t child = resident_child();
    assert_true(child > 0);
    return child;
}

static int release(G_GNUC_UNUSED void **state) {
    check_release_child();
    return child_of(getpid());
}

TEST(one_child_gives_the_results_and_objects_that_new_ones_do) {
    const pid_t child = start_resident();
    check_result *kept[G_N_ELEMENTS(samples)];
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        kept[i] = check_keeping_object(&samples[i]);
    assert_int_equal(resident_child(), child);
    check_release_child();
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(check_result) fresh = check_keeping_object(&samples[i]);
        g_autoptr(check_result) result = kept[i];
        assert_verdict(result, fresh->verdict, fresh->reason);
        assert_string_equal(result->diagnostics, fresh->diagnostics);
        assert_string_equal(result->actual.output->str, fresh->actual.output->str);
        assert_true(fresh->object ? g_bytes_equal(result->object, fresh->object) : !result->object);
    }
}

TEST(the_exit_status_is_the_programs) {
    const pid_t child = start_resident();
    g_autoptr(check_result) result =
        check_program("define i32 @main() {\n  ret i32 263\n}\n", "passes=none", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_int_equal(result->actual.status, 7);
    assert_int_equal(resident_child(), child);
}

TEST(a_case_that_ends_the_child_gets_its_verdict_and_the_next_a_new_child) {
    const pid_t child = start_resident();
    g_autoptr(check_result) result =
        check_program("declare void @llvm.trap()\n"
                      "define i32 @main() {\n  call void @llvm.trap()\n  unreachable\n}\n",
                      "passes=none", NULL);
    assert_verdict(result, VERDICT_AGREE, NULL);
    assert_int_equal(result->actual.status, SIGILL);
    assert_agrees();
    assert_true(resident_child() > 0 && resident_child() != child);
}

TEST(a_killed_child_or_keeper_costs_no_verdict) {
    kill(start_resident(), SIGKILL);
    while (resident_child())
        g_usleep(1000);
    assert_agrees();
    assert_agrees();
    assert_true(resident_child() > 0);
    kill(child_of(getpid()), SIGKILL);
    while (resident_child())
        g_usleep(1000);
    assert_agrees();
    assert_agrees();
    assert_true(resident_child() > 0);
}

TEST(its_time_is_counted_once) {
    start_resident();
    const uint64_t start = cpu_microseconds_with_children();
    uint64_t in_stages = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(check_result) result = check_keeping_object(&samples[i]);
        for (enum stage stage = 0; stage <= STAGE_RUN; stage++)
            in_stages += result->stage_microseconds[stage];
    }
    const uint64_t living = cpu_microseconds_with_children();
    assert_true(living - start >= in_stages);
    check_release_child();
    struct rusage self, children;
    getrusage(RUSAGE_SELF, &self);
    getrusage(RUSAGE_CHILDREN, &children);
    const double seconds = cpu_seconds_with_children();
    const struct timeval parts[] = {self.ru_utime, self.ru_stime, children.ru_utime,
                                    children.ru_stime};
    double kernels = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        kernels += parts[i].tv_sec + parts[i].tv_usec / 1e6;
    assert_true(seconds - kernels < in_stages / 2e6 && kernels * 1e6 + 100 >= living);
}

static void report_pid(enum stage stage, G_GNUC_UNUSED LLVMModuleRef module, void *addend) {
    const pid_t sum = getpid() + *(const pid_t *)addend;
    if (stage == STAGE_PARSE)
        child_report_put(FIELD_HOOK, &sum, sizeof sum);
}

static pid_t checking_process(void) {
    pid_t addend = 1000;
    struct check_options options = check_defaults();
    options.on_stage = report_pid;
    options.context = &addend;
    options.context_size = sizeof addend;
    g_autoptr(check_result) result = check_sample("scalars.ll", "passes=none", &options);
    return *(const pid_t *)g_bytes_get_data(result->hook_report, NULL) - addend;
}

static void reply_with_checking_process(G_GNUC_UNUSED void *argument, GString *reply) {
    g_string_printf(reply, "%d", checking_process());
}

TEST(it_serves_hooks_and_forks) {
    const pid_t child = start_resident();
    assert_int_equal(checking_process(), child);
    struct child_result fork = child_run(reply_with_checking_process, NULL, 10);
    assert_int_equal(strtol(fork.reply->str, NULL, 10), child);
    child_result_clear(&fork);
    assert_int_equal(checking_process(), child);
}

static void die_in_a_check(G_GNUC_UNUSED void *argument, G_GNUC_UNUSED GString *reply) {
    ualarm(20000, 0);
    for (;;)
        checking_process();
}

TEST(a_fork_that_dies_in_a_check_costs_no_verdict) {
    start_resident();
    struct child_result fork = child_run(die_in_a_check, NULL, 10);
    assert_false(fork.finished);
    child_result_clear(&fork);
    assert_agrees();
    assert_agrees();
    assert_int_equal(checking_process(), resident_child());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(one_child_gives_the_results_and_objects_that_new_ones_do,
                                  release),
        cmocka_unit_test_teardown(the_exit_status_is_the_programs, release),
        cmocka_unit_test_teardown(
            a_case_that_ends_the_child_gets_its_verdict_and_the_next_a_new_child, release),
        cmocka_unit_test_teardown(its_time_is_counted_once, release),
        cmocka_unit_test_teardown(a_killed_child_or_keeper_costs_no_verdict, release),
        cmocka_unit_test_teardown(it_serves_hooks_and_forks, release),
        cmocka_unit_test_teardown(a_fork_that_dies_in_a_check_costs_no_verdict, release),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
