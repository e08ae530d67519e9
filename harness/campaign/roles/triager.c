#include "harness/campaign/board.h"
#include "harness/campaign/roles/roles.h"
#include "harness/reduce/reduce.h"
#include "harness/triage/buckets.h"

enum {
    CREDIT_SECONDS = 10, // So that the first findings do not wait.
    STEP_SECONDS = 10,
    REST_MICROSECONDS = 500000,
    IDLE_RESTS = 20, // Other nodes' findings come unannounced.
};

static void charge(G_GNUC_UNUSED const struct reduce_progress *progress, void *board) {
    board_charge(board, CPU_TRIAGE);
}

static void wait_for_findings(struct board *board, uint64_t seen) {
    unsigned rests = 0;
    do
        g_usleep(REST_MICROSECONDS);
    while (board->finding_changes == seen && ++rests < IDLE_RESTS);
}

int triager_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    struct board *board = board_join();
    check_warm_up();
    struct reduce_options options = reduce_defaults();
    options.cpu_seconds = STEP_SECONDS;
    options.on_progress = charge;
    options.context = board;

    for (;;) {
        board_charge(board, CPU_TRIAGE);
        // Near the end, what looks new is worth more than further fuzzing.
        bool closing = board->closing;
        if (!closing &&
            !board_within_share(board, CPU_TRIAGE, board->triage_percent, CREDIT_SECONDS)) {
            g_usleep(REST_MICROSECONDS);
            continue;
        }
        uint64_t seen = board->finding_changes;
        g_autoptr(GError) error = NULL;
        enum triage_step step = buckets_triage_next(board->folder, &options, closing, &error);
        if (step == TRIAGE_FAILED)
            board_fail(board, error);
        if (step == TRIAGE_WORKED)
            board->finding_changes++;
        else
            wait_for_findings(board, seen);
    }
}
