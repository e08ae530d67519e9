#include "harness/triage/filing.h"

#include "harness/triage/entry.h"
#include "harness/triage/guess.h"
#include "harness/triage/identity.h"
#include "harness/triage/script.h"
#include "oracles/explain.h"

#include <string.h>

enum { MOST_DOUBTS = 512, MOST_NAMES = 32, KEPT_OUTPUT = 4096 };

static json_t *behaviour_json(const check_result *result, const struct behaviour *behaviour) {
    if (result->verdict != VERDICT_WRONG_CODE)
        return json_null();
    g_autofree char *ending = ending_text(behaviour);
    const GString *output = behaviour->output;
    return json_pack(
        "{soss}", "output",
        json_text(output ? output->str : "", output ? MIN(output->len, KEPT_OUTPUT) : 0), "ending",
        ending);
}

static json_t *steering_for(const finding *found) {
    struct feature_sets sets = feature_sets_of(found->source, found->result);
    json_t *steering = set_from_names(sets.steering);
    feature_sets_clear(&sets);
    return steering;
}

json_t *bucket_for(const finding *found, const json_t *versions) {
    json_t *bucket = entry_describe(found->source, found->result);
    json_object_update_new(
        bucket,
        json_pack("{ss ss ss ss? sb sb sb so so so so sO?}", "id", found->id, "title", found->title,
                  "stage", blamed_stage_name(found->blame.stage), "pass",
                  *found->blame.pass ? found->blame.pass : NULL, "flaky", found->flaky, "minimal",
                  found->ending == REDUCE_FINISHED, "conclusive",
                  signature_is_conclusive(found->result), "key",
                  set_from_names(found->key_features), "steering", steering_for(found), "expected",
                  behaviour_json(found->result, &found->result->expected), "actual",
                  behaviour_json(found->result, &found->result->actual), "versions", versions));
    json_object_set_new(bucket, "stock",
                        found->stock == SCRIPT_CANNOT_TELL
                            ? json_null()
                            : json_boolean(found->stock == SCRIPT_BUG_SHOWN));
    return bucket;
}

json_t *bucket_for_unreproduced(const json_t *sample) {
    json_t *bucket = json_pack("{sbsb}", "flaky", true, "unreproduced", true);
    static const char *const fields[] = {"verdict",  "signature", "reason",   "config",
                                         "features", "telling",   "families", "instructions"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set(bucket, fields[i], json_object_get(sample, fields[i]));

    g_autofree char *key = g_strconcat("unreproduced|", entry_text(sample, "signature"), NULL);
    char id[BUCKET_ID_SIZE];
    id_from_text(id, key);
    entry_set_text(bucket, "id", id);
    g_autofree char *kind = g_strdelimit(g_strdup(entry_text(sample, "verdict")), "-", ' ');
    g_autofree char *title = g_strconcat(kind, ": did not happen again", NULL);
    entry_set_text(bucket, "title", title);
    return bucket;
}

json_t *same_bucket(const json_t *buckets, const json_t *bucket) {
    return entry_with_id(buckets, entry_text(bucket, "id"));
}

bool is_better_reproducer(const json_t *bucket, const json_t *existing) {
    if (!existing)
        return true;
    if (entry_flag(bucket, "stock") != entry_flag(existing, "stock"))
        return entry_flag(bucket, "stock");
    if (entry_flag(bucket, "flaky") != entry_flag(existing, "flaky"))
        return entry_flag(existing, "flaky");
    return entry_number(bucket, "instructions") < entry_number(existing, "instructions");
}

void take_reproducer(json_t *existing, const json_t *bucket) {
    static const char *const fields[] = {
        "title",        "reason",   "config",  "features", "telling", "families",
        "instructions", "flaky",    "minimal", "stage",    "pass",    "key",
        "steering",     "expected", "actual",  "versions", "stock"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set(existing, fields[i], json_object_get(bucket, fields[i]));
}

// A sample's id becomes an alias only if users have seen it, and only of one bucket.
static void absorb(json_t *bucket, const json_t *sample, const json_t *buckets) {
    const char *id = entry_text(sample, "id");
    // It has been here before: a writer was killed, or another campaign reduced it too.
    bool counted = set_contains_name(json_object_get(bucket, "aliases"), id);
    entry_join(bucket, sample, counted ? JOIN_SAME_FINDINGS : JOIN_OTHER_FINDINGS);
    if (entry_flag(sample, "listed") && !entry_with_id(buckets, id))
        entry_add_alias(bucket, id);
    if (entry_flag(sample, "merged")) // Merging again must not bring it back.
        entry_add_name(bucket, "absorbed", id);
}

static bool score_guess(const store *findings, const json_t *buckets, const json_t *sample,
                        const json_t *actual, GError **error) {
    json_t *guessed = entry_with_id(buckets, entry_text(sample, "guess"));
    if (!guessed || entry_flag(actual, "unreproduced"))
        return true;
    entry_increment(guessed, guessed == actual ? "guesses_right" : "guesses_wrong");
    return guessed == actual || store_save_bucket(findings, guessed, error);
}

static void remember_sample(json_t *bucket, const json_t *sample) {
    entry_add_all(bucket, "cleared", json_object_get(sample, "telling"));
    // A cheap key without a telling feature says nothing of the cause.
    if (*entry_text(sample, "guess") || !json_array_size(json_object_get(sample, "telling")))
        return;
    entry_add_name(bucket, "names", entry_text(sample, "name"));
    if (json_array_size(json_object_get(bucket, "names")) > MOST_NAMES)
        json_array_remove(json_object_get(bucket, "names"), 0);
}

// The sample as it is now, and its shelf: while it was reduced, it may have grown or moved.
static json_t *current_sample(const store *findings, const json_t *sample, const char **shelf) {
    static const char *const shelves[] = {PENDING, DOUBTS};
    for (size_t i = 0; i < G_N_ELEMENTS(shelves); i++) {
        g_autoptr(json_t) current = store_sample(findings, shelves[i], entry_text(sample, "name"));
        *shelf = shelves[i];
        if (current && entry_answers_to(current, entry_text(sample, "id")))
            return g_steal_pointer(&current);
    }
    *shelf = NULL;
    json_t *counted = json_deep_copy(sample); // Whoever took it away has counted it.
    json_object_del(counted, "counts");
    json_object_del(counted, "aliases");
    return counted;
}

bool file_sample(const store *findings, const json_t *sample, const json_t *bucket,
                 GHashTable *files, GError **error) {
    const char *shelf;
    g_autoptr(json_t) current = current_sample(findings, sample, &shelf);
    g_autoptr(json_t) buckets = store_buckets(findings);
    json_t *existing = same_bucket(buckets, bucket);
    g_autoptr(json_t) home = existing ? json_incref(existing) : json_deep_copy(bucket);
    entry_add_alias(home, entry_text(bucket, "id"));

    if (files && is_better_reproducer(bucket, existing)) {
        g_autofree char *folder = store_path(findings, "%s", entry_text(home, "id"));
        if (!write_reproducer_files(folder, files, error))
            return false;
        take_reproducer(home, bucket);
    }
    absorb(home, current, buckets);
    if (!entry_count(home))
        entry_count_one(home, findings->origin);
    remember_sample(home, current);
    if (!score_guess(findings, buckets, current, home, error) ||
        !store_save_bucket(findings, home, error))
        return false;
    if (shelf)
        store_delete_sample(findings, shelf, entry_text(current, "name"));
    return settle_store(findings, error);
}

// The bucket takes the sample's findings, but its case is kept in case the guess is wrong.
static bool move_to_doubts(const store *findings, json_t *sample, json_t *bucket,
                           const json_t *buckets, GError **error) {
    g_autoptr(GBytes) source = store_sample_case(findings, PENDING, sample);
    absorb(bucket, sample, buckets);
    static const char *const spent[] = {"counts", "aliases", "listed"};
    for (size_t i = 0; i < G_N_ELEMENTS(spent); i++)
        json_object_del(sample, spent[i]);
    entry_set_text(sample, "guess", entry_text(bucket, "id"));
    if ((source && !store_save_sample(findings, DOUBTS, sample, source, error)) ||
        !store_save_bucket(findings, bucket, error))
        return false;
    store_delete_sample(findings, PENDING, entry_text(sample, "name"));
    return true;
}

static bool settle_pending(const store *findings, const json_t *buckets, GError **error) {
    g_autoptr(json_t) pending = store_shelf(findings, PENDING);
    g_autoptr(json_t) standing_for = json_object(); // By signature, the entry that is listed.
    for (size_t i = 0; i < json_array_size(pending); i++) {
        json_t *sample = json_array_get(pending, i);
        json_t *bucket = guess_bucket(buckets, sample);
        const char *signature = entry_text(sample, "signature");
        if (bucket && !move_to_doubts(findings, sample, bucket, buckets, error))
            return false;
        if (!bucket && (entry_flag(sample, "listed") || !json_object_get(standing_for, signature)))
            json_object_set(standing_for, signature, sample);
    }
    const char *signature;
    json_t *sample;
    json_object_foreach(standing_for, signature, sample) {
        if (entry_flag(sample, "listed"))
            continue;
        json_object_set_new(sample, "listed", json_true());
        if (!store_save_sample(findings, PENDING, sample, NULL, error))
            return false;
    }
    return true;
}

// The least doubtful go first.
static void limit_doubts(const store *findings, const json_t *buckets) {
    g_auto(GStrv) names = store_names(findings, DOUBTS);
    unsigned count = g_strv_length(names);
    g_autoptr(json_t) doubts = count > MOST_DOUBTS ? store_shelf(findings, DOUBTS) : NULL;
    for (unsigned tenths = 0; tenths <= 10; tenths++) {
        for (size_t i = json_array_size(doubts); i-- > 0 && count > MOST_DOUBTS * 3 / 4;) {
            const json_t *sample = json_array_get(doubts, i);
            const json_t *bucket = entry_with_id(buckets, entry_text(sample, "guess"));
            if (guess_doubt(bucket, sample) * 10 > tenths)
                continue;
            store_delete_sample(findings, DOUBTS, entry_text(sample, "name"));
            json_array_remove(doubts, i);
            count--;
        }
    }
}

bool settle_store(const store *findings, GError **error) {
    g_autoptr(json_t) buckets = store_buckets(findings);
    if (!store_refresh_known(findings, buckets, error) || !settle_pending(findings, buckets, error))
        return false;
    limit_doubts(findings, buckets);
    store_remove_debris(findings);
    return true;
}
