// Joins another campaign's findings into a store.
#include "harness/triage/store/buckets.h"

#include "harness/triage/stock/script.h"
#include "harness/triage/store/filing.h"

static bool copy_reproducer(const store *from, const char *their_id, const store *findings,
                            const char *id, GError **error) {
    g_autofree char *source = store_path(from, "%s", their_id);
    g_autofree char *target = store_path(findings, "%s", id);
    return copy_reproducer_files(source, target, "\\.(ll|sh|md|c)$", error);
}

// An id must lead to one bucket only.
static void drop_taken_aliases(bucket *theirs, const bucket_index *index, const bucket *home) {
    GPtrArray *aliases = theirs->entry.aliases;
    for (unsigned i = aliases->len; i-- > 0;) {
        const bucket *holder = indexed_bucket(index, aliases->pdata[i]);
        if (holder && holder != home)
            g_ptr_array_remove_index(aliases, i);
    }
}

static bool merge_bucket(const store *findings, GPtrArray *buckets, bucket_index *index,
                         const store *from, bucket *theirs, GError **error) {
    g_autofree char *their_case = store_path(from, "%s/repro.ll", theirs->entry.id);
    if (!case_is_readable(their_case, NULL))
        return true;
    g_autofree char *their_id = g_strdup(theirs->entry.id);
    bucket *existing = home_for(index, theirs);
    drop_taken_aliases(theirs, index, existing);
    bucket *home = existing ? existing : bucket_copy(theirs);
    if (!existing)
        g_ptr_array_add(buckets, home);
    if (is_better_reproducer(theirs, existing)) {
        if (!copy_reproducer(from, their_id, findings, home->entry.id, error))
            return false;
        bucket_take_reproducer(home, theirs);
    }
    entry_join(&home->entry, &theirs->entry, JOIN_SAME_FINDINGS);
    if (!indexed_bucket(index, their_id))
        entry_add_alias(&home->entry, their_id);
    bucket_index_add(index, home);
    names_add_all(home->cleared, theirs->cleared);
    names_add_all(home->absorbed, theirs->absorbed);
    return store_save_bucket(findings, home, error);
}

// A set that borrows its ids.
static GHashTable *absorbed_ids(const GPtrArray *buckets) {
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < buckets->len; i++) {
        const GPtrArray *absorbed = ((const bucket *)buckets->pdata[i])->absorbed;
        for (unsigned j = 0; j < absorbed->len; j++)
            g_hash_table_add(ids, absorbed->pdata[j]);
    }
    return ids;
}

// Each sample keeps an entry of its own, so that its counts are never taken for another's.
static bool merge_sample(const store *findings, GHashTable *absorbed, const store *from,
                         const char *queue, sample *theirs, GError **error) {
    const char *id = theirs->entry.id;
    g_autoptr(GBytes) source = store_sample_case(from, queue, theirs);
    if (!source || g_hash_table_contains(absorbed, id))
        return true;
    g_autoptr(sample) ours = store_sample(findings, queue, theirs->name, NULL);
    if (ours && !entry_answers_to(&ours->entry, id)) {
        g_autofree char *name = g_strdup_printf("%.*s%s", BUCKET_ID_SIZE, theirs->name, id);
        set_text(&theirs->name, name);
        sample_free(ours);
        ours = store_sample(findings, queue, name, NULL);
    }
    theirs->merged = true;
    if (!ours)
        return store_save_sample(findings, queue, theirs, source, error);
    entry_join(&ours->entry, &theirs->entry, JOIN_SAME_FINDINGS);
    ours->merged = true;
    ours->listed |= theirs->listed;
    return store_save_sample(findings, queue, ours, NULL, error);
}

static bool merge_queue(const store *findings, GHashTable *absorbed, const store *from,
                        const char *queue, const GPtrArray *samples, GError **error) {
    for (unsigned i = 0; i < samples->len; i++) {
        if (!merge_sample(findings, absorbed, from, queue, samples->pdata[i], error))
            return false;
    }
    return true;
}

// `entries` are buckets or samples. Returns them.
static GPtrArray *assuming(struct found_on assumed, GPtrArray *entries) {
    for (unsigned i = 0; i < entries->len; i++)
        entry_assume_llvm(entries->pdata[i], assumed);
    return entries;
}

bool buckets_merge(const char *folder, const char *from, struct found_on assumed, GError **error) {
    g_autoptr(store) other = store_open(from);
    // In the order in which findings move, as the other campaign may be running.
    g_autoptr(GPtrArray) pending = assuming(assumed, store_samples(other, PENDING));
    g_autoptr(GPtrArray) guesses = assuming(assumed, store_samples(other, GUESSED));
    g_autoptr(GPtrArray) their_buckets = assuming(assumed, store_buckets(other));

    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    g_autoptr(bucket_index) index = bucket_index_new(buckets);
    for (unsigned i = 0; i < their_buckets->len; i++) {
        if (!merge_bucket(findings, buckets, index, other, their_buckets->pdata[i], error))
            return false;
    }
    g_autoptr(GHashTable) absorbed = absorbed_ids(buckets);
    return merge_queue(findings, absorbed, other, PENDING, pending, error) &&
           merge_queue(findings, absorbed, other, GUESSED, guesses, error) &&
           settle_store(findings, error);
}
