// Carries a node's board from one run to the next.
#pragma once

#include "harness/campaign/board.h"
#include "harness/campaign/coverage/coverage.h"

struct journal {
    struct board *board;
    const char *node;
    char build[17];
    json_t *state;
    GArray *history;
    double starting_clock;
    double spent; // What earlier runs with the same run id took of their time.
    uint64_t saved_coverage;
};

// Fills the board with what the folder holds for this node and LLVM, and disarms the blocks that
// the corpus already reaches. `run_id` may be NULL.
bool journal_open(struct journal *journal, struct board *board, coverage *probes, const char *node,
                  const char *run_id, GError **error);
void journal_clear(struct journal *journal);

// `seconds` is the time since this run began. Counts are small, and saved more often than the rest.
bool journal_save_counts(struct journal *journal, double seconds, double speed, GError **error);
void journal_add_point(struct journal *journal, double seconds, size_t buckets);
bool journal_save_coverage(struct journal *journal, GError **error);
