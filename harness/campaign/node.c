#include "harness/campaign/node.h"

enum { HISTORY_LIMIT = 400 };

json_t *nodes_read(const char *folder) {
    json_t *nodes = json_object();
    g_autofree char *root = g_build_filename(folder, "nodes", NULL);
    g_autoptr(GPtrArray) folders = list_folder(root);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *name = g_path_get_basename(folders->pdata[i]);
        g_autofree char *path = g_build_filename(folders->pdata[i], "state.json", NULL);
        g_autoptr(json_t) state = read_json(path, NULL);
        if (json_is_string(json_object_get(state, "id")))
            json_object_set(nodes, name, state);
    }
    return nodes;
}

double nodes_clock(const json_t *nodes) {
    double latest = 0;
    const char *name;
    json_t *state;
    json_object_foreach((json_t *)nodes, name, state) {
        latest = MAX(latest, json_number_value(json_object_get(state, "clock")));
    }
    return latest;
}

bool node_write_state(const char *folder, const char *node, const json_t *state, GError **error) {
    g_autofree char *path = g_build_filename(folder, "nodes", node, "state.json", NULL);
    return write_json(path, state, error);
}

GArray *history_read(const char *folder, const char *node) {
    g_autofree char *path = g_build_filename(folder, "nodes", node, "history.json", NULL);
    g_autoptr(json_t) rows = read_json(path, NULL);
    GArray *history = g_array_new(false, false, sizeof(struct history_point));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        double seconds;
        json_int_t execs, blocks, buckets;
        if (json_unpack(json_array_get(rows, i), "{sF sI sI sI}", "seconds", &seconds, "execs",
                        &execs, "blocks", &blocks, "buckets", &buckets) != 0)
            continue;
        struct history_point point = {seconds, execs, blocks, buckets};
        g_array_append_val(history, point);
    }
    return history;
}

json_t *history_to_json(const GArray *history) {
    json_t *rows = json_array();
    for (unsigned i = 0; i < history->len; i++) {
        const struct history_point *point = &g_array_index(history, struct history_point, i);
        json_array_append_new(rows, json_pack("{sf sI sI sI}", "seconds", point->seconds, "execs",
                                              (json_int_t)point->execs, "blocks",
                                              (json_int_t)point->blocks, "buckets",
                                              (json_int_t)point->buckets));
    }
    return rows;
}

bool history_write(const char *folder, const char *node, const GArray *history, GError **error) {
    g_autofree char *path = g_build_filename(folder, "nodes", node, "history.json", NULL);
    g_autoptr(json_t) rows = history_to_json(history);
    return write_json(path, rows, error);
}

void history_thin(GArray *history) {
    if (history->len <= HISTORY_LIMIT)
        return;
    struct history_point *points = (struct history_point *)history->data;
    unsigned last = history->len - 1, kept = 1;
    double spacing = (points[last].seconds - points[0].seconds) / (HISTORY_LIMIT * 0.75);
    for (unsigned i = 1; i <= last; i++)
        if (i == last || points[i].seconds > points[kept - 1].seconds + spacing)
            points[kept++] = points[i];
    g_array_set_size(history, kept);
}
