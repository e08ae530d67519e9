#include "harness/campaign/coverage/cold.h"

#include "harness/campaign/coverage/components.h"

enum { FUNCTIONS_SHOWN = 10 };

static json_int_t cold_blocks(const json_t *row) {
    return json_integer_value(json_object_get(row, "total")) -
           json_integer_value(json_object_get(row, "reached"));
}

static int coldest_first(const void *left, const void *right) {
    json_int_t a = cold_blocks(*(json_t *const *)left), b = cold_blocks(*(json_t *const *)right);
    return (a < b) - (a > b);
}

static json_t *coldest_rows(const json_t *rows, unsigned count) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_ptr_array_add(sorted, json_array_get(rows, i));
    g_ptr_array_sort(sorted, coldest_first);
    json_t *coldest = json_array();
    for (unsigned i = 0; i < MIN(count, sorted->len); i++)
        json_array_append(coldest, sorted->pdata[i]);
    return coldest;
}

// A stretch for each function, named "FILE FUNCTION". Code that occurs twice could be anyone's.
static json_t *source_layout(const coverage *probes, const sources *known) {
    const struct image *image = coverage_image(probes);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL),
                          repeated = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < image->functions->len; i++) {
        const struct code_range range = g_array_index(image->functions, struct code_range, i);
        void *place =
            (void *)sources_find(known, image_code(image, range.start), range.end - range.start);
        g_ptr_array_add(places, place);
        if (!g_hash_table_add(seen, place))
            g_hash_table_add(repeated, place);
    }
    struct layout_cutter cutter = {probes, json_array(), NULL, 0};
    for (unsigned i = 0; i < places->len; i++) {
        const struct source_place *place = places->pdata[i];
        if (!place || g_hash_table_contains(repeated, place))
            continue;
        const struct code_range range = g_array_index(image->functions, struct code_range, i);
        g_autofree char *both = g_strconcat(place->file, " ", place->function, NULL);
        g_autofree char *name = g_utf8_make_valid(both, -1);
        layout_cut(&cutter, range.start, name);
        layout_cut(&cutter, range.end, NULL);
    }
    return cutter.layout;
}

static json_int_t sum_of(const json_t *rows, const char *key) {
    json_int_t sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        sum += json_integer_value(json_object_get(json_array_get(rows, i), key));
    return sum;
}

static json_t *rows_by_file(const json_t *function_rows) {
    g_autoptr(json_t) files = json_object();
    for (size_t i = 0; i < json_array_size(function_rows); i++) {
        json_t *row = json_array_get(function_rows, i);
        g_autofree char *file = g_strdup(json_string_value(json_object_get(row, "name")));
        char *space = strrchr(file, ' ');
        *space = '\0';
        json_object_set_new(row, "name", json_string(space + 1));
        if (!json_object_get(files, file))
            json_object_set_new(files, file, json_array());
        json_array_append(json_object_get(files, file), row);
    }
    json_t *rows = json_array(), *functions;
    const char *file;
    json_object_foreach(files, file, functions) {
        json_array_append_new(rows, json_pack("{ss sI sI so}", "name", file, "reached",
                                              sum_of(functions, "reached"), "total",
                                              sum_of(functions, "total"), "functions",
                                              coldest_rows(functions, FUNCTIONS_SHOWN)));
    }
    return rows;
}

json_t *cold_code(const coverage *probes, const uint8_t *reached, const sources *known,
                  unsigned most_rows) {
    g_autoptr(json_t) layout = known ? source_layout(probes, known) : symbol_layout(probes);
    g_autoptr(json_t) functions = layout_tally(layout, reached, coverage_block_count(probes));
    g_autoptr(json_t) rows = known ? rows_by_file(functions) : json_incref(functions);
    return coldest_rows(rows, most_rows);
}
