#include "harness/campaign/roles/roles.h"
#include "harness/campaign/shared_state.h"
#include "harness/reduce/reduce.h"
#include "harness/triage/store/buckets.h"

enum {
    CREDIT_SECONDS = 10, // So that the first findings do not wait.
    STEP_SECONDS = 10,
    REST_MICROSECONDS = 500000,
    IDLE_RESTS = 20, // Other nodes' findings come unannounced.
};

static void charge(G_GNUC_UNUSED const struct reduce_progress *progress, void *shared) {
    shared_charge(shared, CPU_TRIAGE);
}

static void wait_for_findings(struct shared_state *shared, uint64_t seen) {
    unsigned rests = 0;
    do
        g_usleep(REST_MICROSECONDS);
    while (shared->finding_changes == seen && ++rests < IDLE_RESTS);
}

int triager_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    struct shared_state *shared = shared_join();
    check_warm_up();
    struct reduce_options options = reduce_defaults();
    options.cpu_seconds = STEP_SECONDS;
    options.on_progress = charge;
    options.context = shared;

    for (;;) {
        shared_charge(shared, CPU_TRIAGE);
        // Near the end, what looks new is worth more than further fuzzing.
        bool closing = shared->closing;
        if (!closing &&
            !shared_within_share(shared, CPU_TRIAGE, shared->triage_percent, CREDIT_SECONDS)) {
            g_usleep(REST_MICROSECONDS);
            continue;
        }
        uint64_t seen = shared->finding_changes;
        g_autoptr(GError) error = NULL;
        enum triage_step step = buckets_triage_next(shared->folder, &options, closing, &error);
        if (step == TRIAGE_FAILED)
            shared_fail(shared, error);
        if (step == TRIAGE_WORKED)
            shared->finding_changes++;
        else
            wait_for_findings(shared, seen);
    }
}
