// Joins another campaign's findings into a store.
#include "harness/triage/buckets.h"

#include "harness/triage/entry.h"
#include "harness/triage/filing.h"
#include "harness/triage/script.h"

#include <string.h>

static bool copy_reproducer(const store *from, const char *their_id, const store *findings,
                            const char *id, GError **error) {
    g_autofree char *source = store_path(from, "%s", their_id);
    g_autoptr(GPtrArray) paths = list_folder(source);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; i < paths->len; i++) {
        char *name = strrchr(paths->pdata[i], '/') + 1;
        if (!g_regex_match_simple("\\.(ll|sh|md|c)$", name, G_REGEX_RAW, 0))
            continue;
        char *data;
        gsize size;
        if (!g_file_get_contents(paths->pdata[i], &data, &size, error))
            return false;
        g_hash_table_insert(files, name, g_bytes_new_take(data, size));
    }
    g_autofree char *target = store_path(findings, "%s", id);
    return write_reproducer_files(target, files, error);
}

// An id must lead to one bucket only.
static void drop_taken_aliases(json_t *theirs, const json_t *buckets, const json_t *home) {
    json_t *aliases = json_object_get(theirs, "aliases");
    for (size_t i = json_array_size(aliases); i-- > 0;) {
        const char *alias = json_string_value(json_array_get(aliases, i));
        const json_t *holder = alias ? entry_with_id(buckets, alias) : NULL;
        if (holder && holder != home)
            json_array_remove(aliases, i);
    }
}

static bool merge_bucket(const store *findings, json_t *buckets, const store *from, json_t *theirs,
                         GError **error) {
    json_t *existing = same_bucket(buckets, theirs);
    json_t *home = existing ? existing : theirs;
    drop_taken_aliases(theirs, buckets, existing);
    if (is_better_reproducer(theirs, existing)) {
        if (!copy_reproducer(from, entry_text(theirs, "id"), findings, entry_text(home, "id"),
                             error))
            return false;
        take_reproducer(home, theirs);
    }
    if (existing) {
        entry_join(home, theirs, JOIN_SAME_FINDINGS);
        entry_add_alias(home, entry_text(theirs, "id"));
        entry_add_all(home, "cleared", json_object_get(theirs, "cleared"));
        entry_add_all(home, "absorbed", json_object_get(theirs, "absorbed"));
    } else {
        json_array_append(buckets, theirs);
    }
    return store_save_bucket(findings, home, error);
}

static bool was_absorbed(const json_t *buckets, const char *id) {
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        if (set_contains_name(json_object_get(json_array_get(buckets, i), "absorbed"), id))
            return true;
    }
    return false;
}

// Each sample keeps an entry of its own, so that its counts are never taken for another's.
static bool merge_sample(const store *findings, const json_t *buckets, const store *from,
                         const char *shelf, json_t *theirs, GError **error) {
    const char *id = entry_text(theirs, "id");
    g_autoptr(GBytes) source = store_sample_case(from, shelf, theirs);
    if (!source || was_absorbed(buckets, id))
        return true;
    g_autoptr(json_t) ours = store_sample(findings, shelf, entry_text(theirs, "name"));
    if (ours && !entry_answers_to(ours, id)) {
        g_autofree char *name =
            g_strdup_printf("%.*s%s", BUCKET_ID_SIZE, entry_text(theirs, "name"), id);
        entry_set_text(theirs, "name", name);
        json_decref(ours);
        ours = store_sample(findings, shelf, name);
    }
    json_object_set_new(ours ? ours : theirs, "merged", json_true());
    if (!ours)
        return store_save_sample(findings, shelf, theirs, source, error);
    entry_join(ours, theirs, JOIN_SAME_FINDINGS);
    if (entry_flag(theirs, "listed"))
        json_object_set_new(ours, "listed", json_true());
    return store_save_sample(findings, shelf, ours, NULL, error);
}

bool buckets_merge(const char *folder, const char *from, GError **error) {
    g_autoptr(store) other = store_open(from);
    // In the order in which findings move, as the other campaign may be running.
    static const char *const shelves[] = {PENDING, DOUBTS};
    g_autoptr(json_t) samples = json_array();
    for (size_t s = 0; s < G_N_ELEMENTS(shelves); s++)
        json_array_append_new(samples, store_shelf(other, shelves[s]));
    g_autoptr(json_t) their_buckets = store_buckets(other);

    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(json_t) buckets = store_buckets(findings);
    for (size_t i = 0; i < json_array_size(their_buckets); i++) {
        if (!merge_bucket(findings, buckets, other, json_array_get(their_buckets, i), error))
            return false;
    }
    for (size_t s = 0; s < G_N_ELEMENTS(shelves); s++) {
        const json_t *shelf = json_array_get(samples, s);
        for (size_t i = 0; i < json_array_size(shelf); i++) {
            if (!merge_sample(findings, buckets, other, shelves[s], json_array_get(shelf, i),
                              error))
                return false;
        }
    }
    return settle_store(findings, error);
}
