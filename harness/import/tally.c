#include "harness/import/tally.h"

#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum { NAME_PART_LIMIT = 60, EXAMPLE_LIMIT = 200 };

struct reason_count {
    char *reason, *example;
    unsigned count;
};

static void reason_count_free(void *data) {
    struct reason_count *entry = data;
    g_free(entry->reason);
    g_free(entry->example);
    g_free(entry);
}

tally *tally_new(void) {
    tally *counts = g_new0(tally, 1);
    counts->seen = g_hash_table_new(NULL, NULL);
    counts->reasons = g_ptr_array_new_with_free_func(reason_count_free);
    counts->last_progress = g_get_monotonic_time();
    return counts;
}

void tally_free(tally *counts) {
    g_hash_table_unref(counts->seen);
    g_ptr_array_unref(counts->reasons);
    g_free(counts);
}

static void count_reason(tally *counts, const char *name, const import_result *result) {
    for (unsigned i = 0; i < counts->reasons->len; i++) {
        struct reason_count *entry = counts->reasons->pdata[i];
        if (strcmp(entry->reason, result->reason) == 0) {
            entry->count++;
            return;
        }
    }
    bool is_named = g_str_has_prefix(result->detail, name);
    int length = MIN(strcspn(result->detail, "\n"), strlen(name) + EXAMPLE_LIMIT);
    struct reason_count entry = {g_strdup(result->reason),
                                 g_strdup_printf("%s%s%.*s", is_named ? "" : name,
                                                 is_named ? "" : ": ", length, result->detail),
                                 1};
    g_ptr_array_add(counts->reasons, g_memdup2(&entry, sizeof entry));
}

void tally_input(tally *counts, const char *name, const import_result *result) {
    counts->inputs++;
    counts->functions += result->functions;
    counts->functions_run += result->functions_run;
    if (!result->runnable) {
        counts->invalid += result->verdict == VERDICT_INVALID_INPUT;
        count_reason(counts, name, result);
        return;
    }
    counts->usable++;
    counts->retargeted += result->retargeted;
}

guint64 tally_case(tally *counts, GBytes *source) {
    guint64 hash = XXH3_64bits(g_bytes_get_data(source, NULL), g_bytes_get_size(source)) | 1;
    bool is_new = g_hash_table_add(counts->seen, GSIZE_TO_POINTER(hash));
    counts->cases += is_new;
    counts->duplicates += !is_new;
    return is_new ? hash : 0;
}

void tally_progress(tally *counts, const char *activity, unsigned done, unsigned count) {
    bool on_terminal = isatty(STDERR_FILENO);
    gint64 now = g_get_monotonic_time();
    if (done == count) {
        fputs(on_terminal ? "\r\033[K" : "", stderr);
    } else if (now - counts->last_progress >
               (on_terminal ? G_USEC_PER_SEC / 10 : 5 * G_USEC_PER_SEC)) {
        fprintf(stderr, on_terminal ? "\033[K%s %u of %u\r" : "%s %u of %u\n", activity, done,
                count);
        counts->last_progress = now;
    }
}

static int commonest_first(const void *left, const void *right) {
    const struct reason_count *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->count < b->count) - (a->count > b->count);
}

void tally_print_reasons(const tally *counts, FILE *stream) {
    if (counts->reasons->len)
        fprintf(stream, "Not used:\n");
    g_ptr_array_sort(counts->reasons, commonest_first);
    for (unsigned i = 0; i < counts->reasons->len; i++) {
        const struct reason_count *entry = counts->reasons->pdata[i];
        fprintf(stream, "%7u  %s\n         %s%s\n", entry->count, entry->reason,
                entry->count > 1 ? "such as " : "", entry->example);
    }
}

static void append_part(GString *name, const char *text, size_t length) {
    g_autofree char *part = g_strndup(text, MIN(length, NAME_PART_LIMIT));
    g_strcanon(part, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');
    const char *start = part + strspn(part, "-");
    if (*start)
        g_string_append_printf(name, "%s.", start);
}

char *case_file_name(const char *input, const char *function, guint64 hash) {
    GString *name = g_string_new(NULL);
    g_autofree char *base = g_path_get_basename(input);
    append_part(name, base, strcspn(base, "."));
    if (function)
        append_part(name, function, strlen(function));
    g_string_append_printf(name, "%016" G_GINT64_MODIFIER "x.ll", hash);
    return g_string_free(name, false);
}
