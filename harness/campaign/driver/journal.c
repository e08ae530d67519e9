#include "harness/campaign/driver/journal.h"

#include "harness/campaign/coverage/components.h"
#include "harness/campaign/node.h"

static void restore_counts(struct journal *journal, const char *run_id) {
    struct board *board = journal->board;
    g_autoptr(json_t) nodes = nodes_read(board->folder);
    const json_t *previous = json_object_get(nodes, journal->node);
    journal->starting_clock = nodes_clock(nodes);
    journal->history = history_read(board->folder, journal->node);
    tally_add_json(&board->tally, previous);
    for (enum cpu_part part = 0; part < CPU_PART_COUNT; part++)
        board->starting_microseconds[part] = board->tally.microseconds[part];

    g_autofree char *new_id = g_uuid_string_random();
    const char *id = previous ? json_string_value(json_object_get(previous, "id")) : new_id;
    journal->state = json_pack("{ss ss so}", "id", id, "build", journal->build, "run_id",
                               run_id ? json_text(run_id, -1) : json_null());
    if (run_id &&
        json_equal(json_object_get(previous, "run_id"), json_object_get(journal->state, "run_id")))
        journal->spent = json_number_value(json_object_get(previous, "run_seconds"));
}

bool journal_open(struct journal *journal, struct board *board, coverage *probes, const char *node,
                  const char *run_id, GError **error) {
    *journal = (struct journal){.board = board, .node = node};
    g_autofree char *build = coverage_build_name(probes);
    g_strlcpy(journal->build, build, sizeof journal->build);
    restore_counts(journal, run_id);

    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, board->folder, journal->build);
    board_restore(board, measured);
    for (uint32_t block = 0; block < board->block_count; block++)
        if (board_is_claimed(board, block))
            coverage_set_armed(probes, block, false);

    g_autofree char *path = layout_path(board->folder, journal->build);
    g_autoptr(json_t) layout = component_layout(probes);
    return write_json(path, layout, error);
}

void journal_clear(struct journal *journal) {
    json_decref(journal->state);
    g_clear_pointer(&journal->history, g_array_unref);
}

bool journal_save_counts(struct journal *journal, double seconds, double speed, GError **error) {
    json_object_update_new(journal->state,
                           json_pack("{sf sf sf si}", "clock", journal->starting_clock + seconds,
                                     "run_seconds", journal->spent + seconds, "execs_per_second",
                                     speed, "blocks", (int)journal->board->reached_count));
    tally_to_json(&journal->board->tally, journal->state);
    return node_write_state(journal->board->folder, journal->node, journal->state, error);
}

void journal_add_point(struct journal *journal, double seconds, size_t buckets) {
    const struct board *board = journal->board;
    struct history_point point = {journal->starting_clock + seconds,
                                  board->tally.counters[COUNTER_EXECS], board->reached_count,
                                  buckets};
    g_array_append_val(journal->history, point);
    history_thin(journal->history);
}

bool journal_save_coverage(struct journal *journal, GError **error) {
    const struct board *board = journal->board;
    if (!history_write(board->folder, journal->node, journal->history, error))
        return false;
    uint64_t extent = 1 + (uint64_t)board->reached_count + board->case_count;
    if (extent == journal->saved_coverage)
        return true;
    g_autoptr(measurement) measured = board_measurement(board);
    g_autofree char *writer = g_strconcat("node-", journal->node, NULL);
    if (!measurement_save(measured, board->folder, journal->build, writer, error))
        return false;
    journal->saved_coverage = extent;
    return true;
}
