#include "support/child.h"

#include "support/pool.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>

struct single_job {
    child_work *work;
    void *argument;
    struct child_result result;
};

static void run_single(void *context, G_GNUC_UNUSED unsigned job, GString *reply) {
    const struct single_job *single = context;
    single->work(single->argument, reply);
}

static bool keep_result(void *context, G_GNUC_UNUSED unsigned job,
                        const struct child_result *result) {
    struct single_job *single = context;
    single->result = *result;
    single->result.reply = g_string_new_len(result->reply->str, result->reply->len);
    single->result.diagnostics =
        g_string_new_len(result->diagnostics->str, result->diagnostics->len);
    return true;
}

struct child_result child_run(child_work *work, void *argument, unsigned cpu_seconds) {
    struct single_job single = {.work = work, .argument = argument};
    pool_run(1, 1, cpu_seconds, run_single, keep_result, &single);
    return single.result;
}

void child_result_clear(struct child_result *result) {
    if (result->reply)
        g_string_free(result->reply, true);
    if (result->diagnostics)
        g_string_free(result->diagnostics, true);
    *result = (struct child_result){0};
}

void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static uint64_t used_microseconds(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * G_USEC_PER_SEC +
           usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

static const volatile uint64_t *living_microseconds;
static uint64_t unreported_microseconds;

void count_living_child(const volatile uint64_t *microseconds) {
    forget_living_child(0); // One that the parent had.
    living_microseconds = microseconds;
}

// A child that was killed has not waited for its own children.
void forget_living_child(uint64_t microseconds) {
    const uint64_t counted = living_microseconds ? *living_microseconds : 0;
    unreported_microseconds += counted - MIN(counted, microseconds);
    living_microseconds = NULL;
}

uint64_t cpu_microseconds_with_children(void) {
    return used_microseconds(RUSAGE_SELF) + used_microseconds(RUSAGE_CHILDREN) +
           unreported_microseconds + (living_microseconds ? *living_microseconds : 0);
}

double cpu_seconds_with_children(void) {
    return (double)cpu_microseconds_with_children() / G_USEC_PER_SEC;
}

void set_cpu_timer(uint64_t microseconds) {
    const struct timeval period = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}
