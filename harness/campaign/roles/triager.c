#include "harness/campaign/roles/roles.h"
#include "harness/campaign/shared_state.h"
#include "harness/reduce/recheck.h"
#include "harness/reduce/reduce.h"
#include "harness/triage/store/buckets.h"

enum {
    CREDIT_SECONDS = 10, // So that the first findings do not wait.
    STEP_SECONDS = 10,
    REST_MICROSECONDS = 500000,
    NAPS_IN_A_REST = 50,
    IDLE_RESTS = 20, // Other nodes' findings come unannounced.
};

static void charge(G_GNUC_UNUSED const struct reduce_progress *progress, void *shared) {
    shared_charge(shared, CPU_TRIAGE);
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
    check_warm_up();
    struct reduce_options options = reduce_defaults();
    options.cpu_seconds = STEP_SECONDS;
    options.on_progress = charge;
    options.context = shared;
    options.only_new = shared->only_new;

    for (;;) {
        shared_charge(shared, CPU_TRIAGE);
        shared->tally.microseconds[CPU_TRIAGE] += recheckers_take_microseconds();
        // Near the end, what looks new is worth more than further fuzzing.
        bool closing = shared->closing;
        if (!closing &&
            !shared_within_share(shared, CPU_TRIAGE, shared->triage_percent, CREDIT_SECONDS)) {
            g_usleep(REST_MICROSECONDS);
            continue;
        }
        uint64_t seen = shared->finding_changes;
        uint64_t seen_new = shared->tally.counters[COUNTER_NEW_FINDINGS];
        g_autoptr(GError) error = NULL;
        enum triage_step step = buckets_triage_next(shared->folder, &options, closing, &error);
        if (step == TRIAGE_FAILED)
            shared_fail(shared, error);
        if (step == TRIAGE_WORKED)
            shared->finding_changes++;
        else
            wait_for_findings(shared, seen, seen_new);
    }
}
