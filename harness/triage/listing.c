// The buckets as users see them.
#include "harness/triage/buckets.h"

#include "harness/triage/entry.h"
#include "harness/triage/store.h"

#include <string.h>

static json_t *public_fields(const json_t *entry) {
    json_t *listed = json_pack("{sss[]sIsb}", "id", entry_text(entry, "id"), "aliases", "count",
                               entry_count(entry), "flaky", entry_flag(entry, "flaky"));
    static const char *const fields[] = {"aliases",      "verdict",  "title",    "first_seen",
                                         "config",       "features", "families", "llvm",
                                         "reason",       "stage",    "pass",     "expected",
                                         "instructions", "actual",   "versions", "stock"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set(listed, fields[i], json_object_get(entry, fields[i]));
    return listed;
}

static json_t *list_bucket(const json_t *bucket) {
    json_t *listed = public_fields(bucket);
    const char *id = entry_text(bucket, "id");
    bool reduced = !entry_flag(bucket, "unreproduced");
    json_object_set_new(listed, "reduced", json_boolean(reduced));
    json_object_set_new(listed, "path", json_sprintf("findings/%s/repro.ll", id));
    if (reduced)
        json_object_set_new(listed, "folder", json_sprintf("findings/%s", id));
    return listed;
}

static char *pending_title(const json_t *sample) {
    g_autofree char *kind = g_strdelimit(g_strdup(entry_text(sample, "verdict")), "-", ' ');
    if (g_str_equal(entry_text(sample, "verdict"), verdict_name(VERDICT_WRONG_CODE)))
        return g_strconcat(kind, ": not reduced yet", NULL);
    return g_strdup_printf("%s: %.100s (not reduced yet)", kind, entry_text(sample, "reason"));
}

// One entry stands for all the pending findings of a signature: their cheap keys are too many to
// read, and say too little of their causes.
static json_t *list_pending(const json_t *pending, const json_t *head,
                            const json_t *listed_before) {
    g_autoptr(json_t) all = json_pack("{ss}", "id", entry_text(head, "id"));
    const json_t *smallest = head;
    for (size_t i = 0; i < json_array_size(pending); i++) {
        const json_t *sample = json_array_get(pending, i);
        if (!g_str_equal(entry_text(sample, "signature"), entry_text(head, "signature")))
            continue;
        entry_join(all, sample, JOIN_OTHER_FINDINGS);
        if (entry_flag(sample, "listed") && !entry_with_id(listed_before, entry_text(sample, "id")))
            entry_add_alias(all, entry_text(sample, "id"));
        if (entry_number(sample, "instructions") < entry_number(smallest, "instructions"))
            smallest = sample;
    }
    json_object_update_missing(all, (json_t *)smallest);
    g_autofree char *title = pending_title(smallest);
    entry_set_text(all, "title", title);

    json_t *listed = public_fields(all);
    json_object_set_new(listed, "reduced", json_false());
    json_object_set_new(listed, "path",
                        json_sprintf("findings/" PENDING "/%s.ll", entry_text(smallest, "name")));
    return listed;
}

json_t *buckets_list(const char *folder) {
    g_autoptr(store) findings = store_open(folder);
    // Findings move from the shelf to the buckets, so reading in this order misses none.
    g_autoptr(json_t) pending = store_shelf(findings, PENDING);
    g_autoptr(json_t) buckets = store_buckets(findings);

    json_t *listed = json_array();
    for (size_t i = 0; i < json_array_size(buckets); i++)
        json_array_append_new(listed, list_bucket(json_array_get(buckets, i)));
    for (size_t i = 0; i < json_array_size(pending); i++) {
        const json_t *sample = json_array_get(pending, i);
        if (entry_flag(sample, "listed") && !entry_with_id(listed, entry_text(sample, "id")))
            json_array_append_new(listed, list_pending(pending, sample, listed));
    }
    return listed;
}
