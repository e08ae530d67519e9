#include "harness/report/known.h"

#include "harness/report/summary_access.h"

GHashTable *known_read(const char *path, GError **error) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    const char *byte_order_mark = "\xef\xbb\xbf";
    const size_t start = g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    g_auto(GStrv) lines = g_strsplit_set(text + start, "\r\n", -1);
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++) {
        const size_t length = strcspn(g_strstrip(*line), "# \t");
        if (length)
            g_hash_table_add(ids, g_ascii_strdown(*line, length));
    }
    return ids;
}

static bool is_listed(const json_t *bucket, GHashTable *known) {
    size_t i;
    const json_t *alias;
    json_array_foreach(json_object_get(bucket, "aliases"), i, alias) {
        if (json_is_string(alias) && g_hash_table_contains(known, json_string_value(alias)))
            return true;
    }
    return g_hash_table_contains(known, entry_text(bucket, "id"));
}

enum standing bucket_standing(const json_t *bucket, GHashTable *known) {
    if (known && is_listed(bucket, known))
        return STANDING_KNOWN;
    if (entry_flag(bucket, "flaky"))
        return STANDING_FLAKY;
    return entry_flag(bucket, "reduced") ? STANDING_NEW : STANDING_UNREDUCED;
}

const char *standing_name(enum standing standing) {
    static const char *const names[] = {"not listed", "known", "flaky", "not yet reduced"};
    return names[standing];
}

unsigned count_standing(const json_t *buckets, GHashTable *known, enum standing standing) {
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(buckets); i++)
        count += bucket_standing(json_array_get(buckets, i), known) == standing;
    return count;
}
