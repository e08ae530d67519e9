#include "tests/support/testing.h"

#include "harness/cli/cli.h"
#include "support/child.h"

#include <sys/wait.h>

TEST(times_add_up) {
    static const struct {
        const char *text;
        guint64 seconds;
    } rows[] = {{"90", 90},     {"1h30m", 5400},   {"1H 30M", 5400},   {"1.5h", 5400},
                {"10min", 600}, {"2 hours", 7200}, {"1d2h3m4s", 93784}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(cli_seconds("--time", rows[i].text), rows[i].seconds);
}

static void read_time(void *text, G_GNUC_UNUSED GString *reply) {
    cli_seconds("--time", text);
}

TEST(a_time_in_doubt_is_refused) {
    static const char *const texts[] = {"",    "0",   "1h30", "1:30",  "30m1h", "1h1h",       "h",
                                        "-5m", "5ms", "1e3",  "1..5h", "1,5h",  "9999999999d"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        struct child_result child = child_run(read_time, (void *)texts[i], 60);
        if (child.finished || WEXITSTATUS(child.wait_status) != EXIT_USAGE)
            fail_msg("'%s' is taken for a time", texts[i]);
        child_result_clear(&child);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_add_up),
        cmocka_unit_test(a_time_in_doubt_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
