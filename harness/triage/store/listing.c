// The buckets as users see them.
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/reask.h"

#include "harness/triage/identity.h"
#include "harness/triage/store/store.h"
#include "oracles/check/signature.h"

static char *pending_title(const struct description *smallest) {
    g_autofree char *kind = verdict_words(smallest->verdict);
    if (smallest->verdict == VERDICT_WRONG_CODE && !is_violation(smallest))
        return g_strconcat(kind, ": not reduced yet", NULL);
    // A signature has the pass, and then the message without what differs from case to case.
    g_auto(GStrv) parts = g_strsplit(smallest->signature, "|", 4);
    const bool has_message = smallest->verdict != VERDICT_WRONG_CODE && g_strv_length(parts) > 2;
    g_autofree char *message =
        has_message ? whole_message(parts[2], smallest->reason) : g_strdup(smallest->reason);
    const char *pass = has_message ? parts[1] : "";
    return g_strdup_printf("%s: %s%s%s (not reduced yet)", kind, message,
                           *message && *pass ? ", " : "", pass);
}

static void take_aliases(GHashTable *taken_ids, const struct entry *entry) {
    for (unsigned i = 0; i < entry->aliases->len; i++)
        g_hash_table_add(taken_ids, entry->aliases->pdata[i]);
}

// The samples of each entry_kind, borrowed.
static GHashTable *samples_by_kind(const GPtrArray *samples) {
    GHashTable *kinds =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < samples->len; i++) {
        g_autofree char *kind = entry_kind(samples->pdata[i]);
        if (!g_hash_table_contains(kinds, kind))
            g_hash_table_insert(kinds, g_strdup(kind), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(kinds, kind), samples->pdata[i]);
    }
    return kinds;
}

// One bucket stands for all the pending findings of a signature: their cheap keys are too many to
// read, and say too little of their causes.
static bucket *list_pending(const GPtrArray *pending, const sample *head, GHashTable *taken_ids) {
    bucket *all = bucket_new();
    all->pending = true;
    set_text(&all->entry.id, head->entry.id);
    g_hash_table_add(taken_ids, head->entry.id);
    const sample *best = head;
    for (unsigned i = 0; i < pending->len; i++) {
        const sample *waiting = pending->pdata[i];
        entry_join(&all->entry, &waiting->entry, JOIN_OTHER_FINDINGS);
        take_aliases(taken_ids, &waiting->entry);
        if (waiting->listed && g_hash_table_add(taken_ids, waiting->entry.id))
            g_ptr_array_add(all->entry.aliases, g_strdup(waiting->entry.id));
        if (waiting->entry.smallest.instructions < best->entry.smallest.instructions)
            best = waiting;
    }
    description_copy(&all->entry.smallest, &best->entry.smallest);
    g_autofree char *title = pending_title(&best->entry.smallest);
    g_autofree char *path = g_strdup_printf("findings/" PENDING "/%s.ll", best->name);
    set_text(&all->title, title);
    set_text(&all->path, path);
    return all;
}

static GPtrArray *list_buckets(const char *folder, bool asks_baseline) {
    g_autoptr(store) findings = store_open(folder);
    // Findings move from the queue to the buckets, so reading in this order misses none.
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    GPtrArray *listed = store_buckets(findings);
    if (asks_baseline) {
        reask_samples(findings, PENDING, pending);
        reask_buckets(findings, listed);
    }
    g_autoptr(GHashTable) taken_ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < listed->len; i++) {
        bucket *filed = listed->pdata[i];
        g_hash_table_add(taken_ids, filed->entry.id);
        take_aliases(taken_ids, &filed->entry);
        g_autofree char *path = g_strdup_printf("findings/%s/repro.ll", filed->entry.id);
        set_text(&filed->path, path);
    }
    g_autoptr(GHashTable) kinds = samples_by_kind(pending);
    for (unsigned i = 0; i < pending->len; i++) {
        const sample *waiting = pending->pdata[i];
        g_autofree char *kind = entry_kind(&waiting->entry);
        if (waiting->listed && !g_hash_table_contains(taken_ids, waiting->entry.id))
            g_ptr_array_add(listed,
                            list_pending(g_hash_table_lookup(kinds, kind), waiting, taken_ids));
    }
    return listed;
}

GPtrArray *buckets_list(const char *folder) {
    return list_buckets(folder, false);
}

GPtrArray *buckets_list_on_baseline(const char *folder) {
    return list_buckets(folder, true);
}

GHashTable *buckets_pending_cases(const char *folder) {
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    GHashTable *cases =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < pending->len; i++) {
        const sample *waiting = pending->pdata[i];
        const char *signature = waiting->entry.smallest.signature;
        if (!g_hash_table_contains(cases, signature))
            g_hash_table_insert(cases, g_strdup(signature), names_new());
        g_ptr_array_add(g_hash_table_lookup(cases, signature),
                        store_path(findings, PENDING "/%s.ll", waiting->name));
    }
    return cases;
}

unsigned count_new(const GPtrArray *listed) {
    unsigned count = 0;
    for (unsigned i = 0; i < listed->len; i++)
        count += entry_novelty(&((const bucket *)listed->pdata[i])->entry) == NOVELTY_NEW;
    return count;
}

unsigned buckets_left_to_other_builds(const char *folder) {
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    unsigned count = 0;
    for (unsigned i = 0; i < pending->len; i++)
        count += names_contain(((const sample *)pending->pdata[i])->not_on, on_loaded_llvm().build);
    return count;
}
