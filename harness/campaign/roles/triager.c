#include "harness/campaign/roles/roles.h"
#include "harness/campaign/shared_state.h"
#include "harness/reduce/recheck.h"
#include "harness/reduce/reduce.h"
#include "harness/triage/cure/probe.h"
#include "harness/triage/store/buckets.h"

enum {
    CREDIT_SECONDS = 10, // So that the first findings do not wait.
    STEP_SECONDS = 10,
    REST_MICROSECONDS = 500000,
    NAPS_IN_A_REST = 50,
    PAUSE_MICROSECONDS = 10000000, // Longer than any part of a step that reports no progress.
    SPARE_STEPS = 2,               // For what is found meanwhile.
    IDLE_RESTS = 20,               // Other nodes' findings come unannounced.
};

struct triager {
    struct shared_state *shared;
    bool hurries;
    double step_microseconds; // Of wall time, lately.
};

static void keep_going(G_GNUC_UNUSED const struct reduce_progress *progress, void *context) {
    const struct triager *triager = context;
    shared_charge(triager->shared, CPU_TRIAGE);
    if (triager->hurries)
        triager->shared->paused_until = g_get_monotonic_time() + PAUSE_MICROSECONDS;
}

// Whether the findings that wait need all the time that is left. Fuzzing then stands back.
static bool must_hurry(const struct triager *triager, const struct reduce_options *options) {
    const gint64 end = triager->shared->hurry_until;
    const unsigned backlog = end ? buckets_backlog(triager->shared->folder, options) : 0;
    const double steps = (double)backlog / triager->shared->jobs + SPARE_STEPS;
    return backlog && steps * triager->step_microseconds > (double)(end - g_get_monotonic_time());
}

// Only a finding that the baseline gets right cuts a rest short: others may come without pause.
static void wait_for_findings(struct shared_state *shared, uint64_t seen, uint64_t seen_new) {
    for (unsigned naps = 1; naps <= IDLE_RESTS * NAPS_IN_A_REST; naps++) {
        if (shared->tally.counters[COUNTER_NEW_FINDINGS] != seen_new)
            return;
        g_usleep(REST_MICROSECONDS / NAPS_IN_A_REST);
        if (naps % NAPS_IN_A_REST == 0 && shared->finding_changes != seen)
            return;
    }
}

int triager_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    struct shared_state *shared = shared_join();
    probe_keep_child();
    struct reduce_options options = reduce_defaults();
    options.check.inputs = SUSPECT_INPUTS;
    options.cpu_seconds = STEP_SECONDS;
    struct triager triager = {shared, .step_microseconds = 3 * G_USEC_PER_SEC};
    options.on_progress = keep_going;
    options.context = &triager;
    options.only_new = shared->only_new;

    for (;;) {
        shared_charge(shared, CPU_TRIAGE);
        shared->tally.microseconds[CPU_TRIAGE] += recheckers_take_microseconds();
        // Near the end, what looks new is worth more than further fuzzing.
        const bool hurried = triager.hurries;
        triager.hurries = must_hurry(&triager, &options);
        if (hurried && !triager.hurries)
            shared->paused_until = 0;
        if (triager.hurries)
            shared->has_hurried = true;
        const bool closing = shared->closing || triager.hurries;
        if (!closing &&
            !shared_within_share(shared, CPU_TRIAGE, shared->triage_percent, CREDIT_SECONDS)) {
            g_usleep(REST_MICROSECONDS);
            continue;
        }
        uint64_t seen = shared->finding_changes;
        uint64_t seen_new = shared->tally.counters[COUNTER_NEW_FINDINGS];
        g_autoptr(GError) error = NULL;
        const gint64 started = g_get_monotonic_time();
        keep_going(NULL, &triager);
        enum triage_step step = buckets_triage_next(shared->folder, &options, closing, &error);
        if (step == TRIAGE_FAILED)
            shared_fail(shared, error);
        if (step != TRIAGE_WORKED) {
            wait_for_findings(shared, seen, seen_new);
            continue;
        }
        shared->finding_changes++;
        triager.step_microseconds +=
            ((double)(g_get_monotonic_time() - started) - triager.step_microseconds) / 4;
    }
}
