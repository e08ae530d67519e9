#include "oracles/refinement/widening.h"

// A run that went on past its last failure, so that later points could fail too.
struct open_run {
    struct guard_failures failures;
    uint64_t first, count; // Those points.
};

enum run_match search_guard_failures(uint64_t points, uint64_t hint, uint64_t most_runs,
                                     failures_test *test, void *context) {
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct open_run));
    g_array_append_vals(open, &(struct open_run){.count = points}, 1);
    enum run_match overall = RUN_DIFFERS;
    for (unsigned i = 0; i < open->len; i++) {
        const struct open_run parent = g_array_index(open, struct open_run, i);
        for (uint64_t k = 0; k < parent.count; k++) {
            if (!most_runs-- || parent.failures.count == MOST_GUARD_FAILURES)
                return RUN_UNKNOWN;
            const uint64_t point = parent.first + (k + (i ? 0 : hint)) % parent.count;
            struct open_run run = {parent.failures, point + 1, 0};
            run.failures.at[run.failures.count++] = point;
            uint64_t passed = 0;
            const enum run_match match = test(&run.failures, &passed, context);
            if (match == RUN_MATCHES)
                return match;
            overall = match == RUN_UNKNOWN ? match : overall;
            if (passed > run.first) {
                run.count = passed - run.first;
                g_array_append_val(open, run);
            }
        }
    }
    return overall;
}
