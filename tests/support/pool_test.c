#include "support/pool.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { CRASHING_JOB = 3, LAST_WANTED_JOB = 200 };

static void work(G_GNUC_UNUSED void *context, unsigned job, GString *reply) {
    if (job == 0)
        g_usleep(50000);
    fprintf(stderr, "job %u", job);
    if (job == CRASHING_JOB)
        raise(SIGKILL);
    if (job > LAST_WANTED_JOB)
        pause();
    g_string_printf(reply, "%u", job * job);
}

static bool take(void *context, unsigned job, const struct child_result *result) {
    unsigned *next = context;
    assert_int_equal(job, (*next)++);
    assert_int_equal(result->finished, job != CRASHING_JOB);
    assert_int_equal(strtoul(result->diagnostics->str + strlen("job "), NULL, 10), job);
    if (result->finished)
        assert_int_equal(strtoul(result->reply->str, NULL, 10), job * job);
    return job < LAST_WANTED_JOB;
}

TEST(results_come_in_order_until_cancelled) {
    unsigned next = 0;
    pool_run(1000, 2, 0, work, take, &next);
    assert_int_equal(next, LAST_WANTED_JOB + 1);
}

static void spin(G_GNUC_UNUSED void *argument, G_GNUC_UNUSED GString *reply) {
    for (volatile bool forever = true; forever;)
        continue;
}

TEST(a_child_is_stopped_at_its_cpu_limit) {
    struct child_result result = child_run(spin, NULL, 1);
    assert_true(result.timed_out);
    assert_false(result.finished);
    child_result_clear(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_in_order_until_cancelled),
        cmocka_unit_test(a_child_is_stopped_at_its_cpu_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
