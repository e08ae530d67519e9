#include "harness/triage/reproducer/version_table.h"

#include "harness/reduce/recheck.h"

// Runs of each version, for a case that is wrong code on some version, and for one seen to be
// flaky.
enum { STEADY_RUNS = 3, FLAKY_RUNS = 16 };

static bool read_verdict(void *member, const json_t *value) {
    *(enum verdict *)member = VERDICT_INVALID_INPUT;
    return !value || (json_is_string(value) && verdict_from_name(json_string_value(value), member));
}

static json_t *write_verdict(const void *member) {
    return json_string(verdict_name(*(const enum verdict *)member));
}

const struct field_type verdict_field = {read_verdict, write_verdict, NULL};

#define ROW(member, type, presence)                                                                \
    { #member, offsetof(struct version_row, member), &(type), FIELD_##presence }
static const struct field row_fields[] = {
    ROW(llvm, text_field, USUAL),   ROW(major, number_field, REQUIRED),
    ROW(build, text_field, SPARSE), ROW(verdict, verdict_field, REQUIRED),
    ROW(reason, text_field, USUAL), ROW(flaky, flag_field, USUAL),
    ROW(broken, flag_field, USUAL), {0},
};

static void row_clear(void *row) {
    fields_clear(row_fields, row);
}

GArray *version_table_new(void) {
    GArray *table = g_array_new(false, true, sizeof(struct version_row));
    g_array_set_clear_func(table, row_clear);
    return table;
}

static struct version_row *new_row(GArray *table) {
    g_array_set_size(table, table->len + 1);
    return &g_array_index(table, struct version_row, table->len - 1);
}

static bool read_versions(void *member, const json_t *value) {
    GArray *table = *(GArray **)member = version_table_new();
    bool sound = !value || json_is_array(value) || json_is_null(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        sound &= !fields_read(row_fields, new_row(table), json_array_get(value, i));
    return sound;
}

static json_t *write_versions(const void *member) {
    const GArray *table = *(GArray *const *)member;
    json_t *rows = json_array();
    for (unsigned i = 0; i < table->len; i++)
        json_array_append_new(
            rows,
            fields_write(row_fields, &g_array_index(table, struct version_row, i), json_object()));
    return rows;
}

static void clear_versions(void *member) {
    g_clear_pointer((GArray **)member, g_array_unref);
}

const struct field_type versions_field = {read_versions, write_versions, clear_versions};

bool verdict_is_decisive(enum verdict verdict) {
    return verdict == VERDICT_AGREE || verdict_is_finding(verdict);
}

const char *loaded_private_build(void) {
    return llvm_is_installed(llvm_loaded()) ? "" : llvm_build(llvm_loaded());
}

char *llvm_label(const char *version, const char *private_build) {
    return *private_build ? g_strdup_printf("%s (private build %s)", version, private_build)
                          : g_strdup(version);
}

static void fill_row(struct version_row *row, const recheck *checked,
                     const struct llvm_library *library) {
    g_autofree char *major = g_strdup_printf("%u", library->major);
    set_text(&row->llvm, *checked->version ? checked->version : major);
    set_text(&row->build, library == llvm_loaded() ? loaded_private_build() : "");
    set_text(&row->reason, checked->reason);
    row->major = library->major;
    row->verdict = checked->verdict;
    row->broken = checked->broken;
}

void add_loaded_version(GArray *table, const check_result *result, bool flaky) {
    const recheck seen = {result->verdict, false, result->reason, (char *)llvm_loaded()->version,
                          result->example};
    struct version_row *row = new_row(table);
    fill_row(row, &seen, llvm_loaded());
    row->flaky = flaky;
}

// Runs a version again, and returns whether it has now been seen to be flaky.
static bool run_again(struct version_row *row, GBytes *source, const struct llvm_library *library) {
    if (row->flaky || (row->verdict != VERDICT_AGREE && row->verdict != VERDICT_WRONG_CODE))
        return row->flaky;
    g_autoptr(recheck) checked = recheck_source(source, library);
    const enum verdict now = checked->verdict;
    if (now == row->verdict || (now != VERDICT_AGREE && now != VERDICT_WRONG_CODE))
        return false;
    if (now == VERDICT_WRONG_CODE)
        fill_row(row, checked, library);
    row->flaky = true;
    return true;
}

GArray *version_table(GBytes *source, const volatile sig_atomic_t *interrupted) {
    static const sig_atomic_t never = 0;
    interrupted = interrupted ? interrupted : &never;
    g_autoptr(GPtrArray) libraries = libraries_to_compare();
    GArray *table = version_table_new();
    bool ran_wrongly = false, failed = false;
    for (unsigned i = 0; i < libraries->len && !*interrupted; i++) {
        g_autoptr(recheck) checked = recheck_source(source, libraries->pdata[i]);
        fill_row(new_row(table), checked, libraries->pdata[i]);
        ran_wrongly |= checked->verdict == VERDICT_WRONG_CODE && !checked->is_violation;
        failed |= verdict_is_finding(checked->verdict);
    }
    // A reproducer that fails nowhere may have been lucky everywhere.
    unsigned runs = ran_wrongly ? STEADY_RUNS : failed ? 1 : FLAKY_RUNS;
    for (unsigned run = 1; run < runs; run++) {
        for (unsigned i = 0; i < libraries->len && !*interrupted; i++) {
            if (run_again(&g_array_index(table, struct version_row, i), source,
                          libraries->pdata[i]))
                runs = FLAKY_RUNS;
        }
    }
    return *interrupted ? g_array_set_size(table, 0) : table;
}
