#include "harness/campaign/driver/checkpoint.h"

#include "harness/campaign/coverage/components.h"
#include "harness/campaign/node.h"

static void restore_counts(struct checkpoint *checkpoint, const char *run_id) {
    struct shared_state *shared = checkpoint->shared;
    g_autoptr(json_t) nodes = nodes_read(shared->folder);
    const json_t *previous = json_object_get(nodes, checkpoint->node);
    checkpoint->starting_clock = nodes_clock(nodes);
    checkpoint->history = history_read(shared->folder, checkpoint->node);
    tally_add_json(&shared->tally, previous);
    for (enum cpu_part part = 0; part < CPU_PART_COUNT; part++)
        shared->starting_microseconds[part] = shared->tally.microseconds[part];

    g_autofree char *new_id = g_uuid_string_random();
    const char *id = previous ? json_string_value(json_object_get(previous, "id")) : new_id;
    checkpoint->state = json_pack("{ss ss so}", "id", id, "build", checkpoint->build, "run_id",
                                  run_id ? json_text(run_id, -1) : json_null());
    if (run_id && json_equal(json_object_get(previous, "run_id"),
                             json_object_get(checkpoint->state, "run_id")))
        checkpoint->spent = json_number_value(json_object_get(previous, "run_seconds"));
}

bool checkpoint_open(struct checkpoint *checkpoint, struct shared_state *shared, coverage *probes,
                     const char *node, const char *run_id, GError **error) {
    *checkpoint = (struct checkpoint){.shared = shared, .node = node};
    g_autofree char *build = coverage_build_name(probes);
    g_strlcpy(checkpoint->build, build, sizeof checkpoint->build);
    restore_counts(checkpoint, run_id);

    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, shared->folder, checkpoint->build);
    shared_restore(shared, measured);
    for (uint32_t block = 0; block < shared->block_count; block++)
        if (shared_is_claimed(shared, block))
            coverage_set_armed(probes, block, false);

    g_autofree char *path = layout_path(shared->folder, checkpoint->build);
    g_autoptr(json_t) layout = component_layout(probes);
    return write_json(path, layout, error);
}

void checkpoint_clear(struct checkpoint *checkpoint) {
    json_decref(checkpoint->state);
    g_clear_pointer(&checkpoint->history, g_array_unref);
}

bool checkpoint_save_counts(struct checkpoint *checkpoint, double seconds, double speed,
                            GError **error) {
    json_object_update_new(checkpoint->state,
                           json_pack("{sf sf sf si}", "clock", checkpoint->starting_clock + seconds,
                                     "run_seconds", checkpoint->spent + seconds, "execs_per_second",
                                     speed, "blocks", (int)checkpoint->shared->reached_count));
    tally_to_json(&checkpoint->shared->tally, checkpoint->state);
    return node_write_state(checkpoint->shared->folder, checkpoint->node, checkpoint->state, error);
}

void checkpoint_add_point(struct checkpoint *checkpoint, double seconds, size_t buckets) {
    const struct shared_state *shared = checkpoint->shared;
    struct history_point point = {checkpoint->starting_clock + seconds,
                                  shared->tally.counters[COUNTER_EXECS], shared->reached_count,
                                  buckets};
    g_array_append_val(checkpoint->history, point);
    history_thin(checkpoint->history);
}

bool checkpoint_save_coverage(struct checkpoint *checkpoint, GError **error) {
    const struct shared_state *shared = checkpoint->shared;
    if (!history_write(shared->folder, checkpoint->node, checkpoint->history, error))
        return false;
    uint64_t extent = 1 + (uint64_t)shared->reached_count + shared->case_count;
    if (extent == checkpoint->saved_coverage)
        return true;
    g_autoptr(measurement) measured = shared_measurement(shared);
    g_autofree char *writer = g_strconcat("node-", checkpoint->node, NULL);
    if (!measurement_save(measured, shared->folder, checkpoint->build, writer, error))
        return false;
    checkpoint->saved_coverage = extent;
    return true;
}
