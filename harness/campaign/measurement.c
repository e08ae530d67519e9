#include "harness/campaign/measurement.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { BUILDS_KEPT = 6, ORDINARY_BYTES = 4500, ORDINARY_MILLISECONDS = 15 };

// Then `reached`, `claimed` and the cases.
struct record_header {
    uint64_t checksum; // Of all that follows it.
    uint32_t block_count, case_count;
};

// A mutant's new blocks come mostly from its own new code, while all of its parent's must be
// compiled again. Mutants also tend to outgrow their parents, so without the toll on size the whole
// queue would drift to the size limit.
double parent_worth(const struct measured_case *parent) {
    double novelty = CLAMP(pow((double)parent->novelty / ORDINARY_NOVELTY, 0.25), 0.5, 2);
    double bulk = MAX(1, (double)parent->size / ORDINARY_BYTES);
    double speed = 2.0 * ORDINARY_MILLISECONDS / (ORDINARY_MILLISECONDS + parent->milliseconds);
    return novelty * speed / (bulk * bulk * bulk);
}

measurement *measurement_new(void) {
    measurement *measured = g_new0(measurement, 1);
    measured->cases = g_array_new(false, false, sizeof(struct measured_case));
    return measured;
}

void measurement_free(measurement *measured) {
    g_free(measured->reached);
    g_free(measured->claimed);
    g_array_unref(measured->cases);
    g_free(measured);
}

static uint64_t record_checksum(const char *record, size_t size) {
    return XXH3_64bits(record + sizeof(uint64_t), size - sizeof(uint64_t));
}

static void add_record(measurement *measured, const char *record, size_t size) {
    struct record_header header;
    if (size < sizeof header)
        return;
    memcpy(&header, record, sizeof header);
    size_t bitmap = bitmap_size(header.block_count);
    if (size != sizeof header + 2 * bitmap + header.case_count * sizeof(struct measured_case) ||
        header.checksum != record_checksum(record, size))
        return;
    if (!measured->reached) {
        measured->block_count = header.block_count;
        measured->reached = g_malloc0(bitmap);
        measured->claimed = g_malloc0(bitmap);
    }
    if (header.block_count != measured->block_count)
        return;
    const uint8_t *reached = (const uint8_t *)record + sizeof header, *claimed = reached + bitmap;
    for (size_t i = 0; i < bitmap; i++) {
        measured->reached[i] |= reached[i];
        measured->claimed[i] |= claimed[i];
    }
    g_array_append_vals(measured->cases, claimed + bitmap, header.case_count);
}

static void drop_repeated_cases(GArray *cases) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    struct measured_case *all = (struct measured_case *)cases->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        if (g_hash_table_contains(seen, &all[i].hash))
            continue;
        all[kept] = all[i];
        g_hash_table_add(seen, &all[kept++].hash);
    }
    g_array_set_size(cases, kept);
}

void measurement_load(measurement *measured, const char *folder, const char *build) {
    g_autofree char *records = g_build_filename(folder, "coverage", build, NULL);
    g_autoptr(GPtrArray) paths = list_folder(records);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *record = NULL;
        size_t size;
        if (g_str_has_suffix(paths->pdata[i], ".bin") &&
            g_file_get_contents(paths->pdata[i], &record, &size, NULL))
            add_record(measured, record, size);
    }
    drop_repeated_cases(measured->cases);
}

bool measurement_save(const measurement *measured, const char *folder, const char *build,
                      const char *writer, GError **error) {
    struct record_header header = {0, measured->block_count, measured->cases->len};
    gssize bitmap = bitmap_size(measured->block_count);
    g_autoptr(GString) record = g_string_new_len((char *)&header, sizeof header);
    g_string_append_len(record, (char *)measured->reached, bitmap);
    g_string_append_len(record, (char *)measured->claimed, bitmap);
    g_string_append_len(record, measured->cases->data,
                        header.case_count * sizeof(struct measured_case));
    header.checksum = record_checksum(record->str, record->len);
    memcpy(record->str, &header, sizeof header);
    g_autofree char *path = g_strdup_printf("%s/coverage/%s/%s.bin", folder, build, writer);
    return write_file(path, record->str, record->len, error);
}

char *layout_path(const char *folder, const char *build) {
    return g_build_filename(folder, "coverage", build, "components.json", NULL);
}

static time_t changed_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static int newest_first(const void *left, const void *right) {
    time_t a = changed_at(*(char *const *)left), b = changed_at(*(char *const *)right);
    return (a < b) - (a > b);
}

void measurements_prune(const char *folder) {
    g_autofree char *root = g_build_filename(folder, "coverage", NULL);
    g_autoptr(GPtrArray) builds = list_folder(root);
    for (unsigned i = builds->len; i-- > 0;) // Any other name is a user's.
        if (!g_regex_match_simple("/[0-9a-f]{16}$", builds->pdata[i], G_REGEX_RAW, 0))
            g_ptr_array_remove_index(builds, i);
    g_ptr_array_sort(builds, newest_first);
    for (unsigned i = BUILDS_KEPT; i < builds->len; i++)
        remove_tree(builds->pdata[i]);
}
