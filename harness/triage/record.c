// What a campaign's worker does with a finding, and what it learns from the buckets.
#include "harness/triage/buckets.h"

#include "harness/triage/directives.h"
#include "harness/triage/entry.h"
#include "harness/triage/guess.h"
#include "harness/triage/identity.h"
#include "harness/triage/store.h"
#include "ir/library.h"
#include "mutators/mutate.h"

#include <math.h>
#include <string.h>

enum {
    ROOMY_PENDING = 192, // Past this many entries, cheap keys get coarser.
    FULL_PENDING = 1024, // Past this many, they are no more than a share of the signature.
    COARSE_KEYS = 16,
    DOUBTS_PER_BUCKET = 8,
    COUNT_BEFORE_STEERING = 4,
};

static char *hashed_name(const char *group, const char *key) {
    char first[BUCKET_ID_SIZE], second[BUCKET_ID_SIZE];
    id_from_text(first, group);
    id_from_text(second, key);
    return g_strconcat(first, "-", second, NULL);
}

// All that is known of a finding's cause before it is reduced.
static char *cheap_key(const json_t *sample, GBytes *source, const check_result *result) {
    if (signature_is_conclusive(result))
        return g_strdup("");
    const json_t *telling = json_object_get(sample, "telling");
    g_autofree char *features = json_dumps(telling, JSON_COMPACT);
    // With no telling feature, the mutation that made the case fail is the best hint.
    g_autofree char *mutations =
        json_array_size(telling) ? NULL : source_directive(source, MUTATIONS_DIRECTIVE);
    const char *last =
        mutations && strchr(mutations, ',') ? strrchr(mutations, ',') + 1 : mutations;
    return g_strdup_printf("%s %s %d %d%s", features, last ? last : "", result->actual.ending,
                           g_str_equal(result->config.passes, "none"), entry_text(sample, "side"));
}

static void rename_sample(json_t *sample, const char *group, const char *key, unsigned choices) {
    g_autofree char *choice = choices ? g_strdup_printf("%u", g_str_hash(key) % choices) : NULL;
    g_autofree char *name = hashed_name(group, choice ? choice : key);
    entry_set_text(sample, "name", name);
}

// One more run of the passes says which side of the compiler made wrong code.
static void note_side(json_t *sample, GBytes *source, const check_result *result) {
    if (result->verdict != VERDICT_WRONG_CODE || result->stage != STAGE_RUN)
        return;
    struct check_options options = check_defaults();
    options.config = &result->config;
    options.last_stage = STAGE_OPTIMIZE;
    g_autoptr(check_result) passes = check_source("finding", source, &options);
    enum failure_side side = side_of(passes);
    if (side != SIDE_UNKNOWN)
        entry_set_text(
            sample, "side",
            blamed_stage_name(side == SIDE_MIDDLE_END ? BLAME_MIDDLE_END : BLAME_BACK_END));
}

static json_t *new_sample(GBytes *source, const check_result *result) {
    json_t *sample = entry_describe(source, result);
    note_side(sample, source, result);
    // Unless the signature settles the bucket, the id must match nothing in another campaign: as an
    // alias, it would make a new bug pass for a known one.
    g_autofree char *unique = g_uuid_string_random();
    char id[BUCKET_ID_SIZE];
    id_from_text(id, signature_is_conclusive(result) ? entry_text(sample, "signature") : unique);
    entry_set_text(sample, "id", id);
    json_object_set_new(sample, "first_seen", json_integer(g_get_real_time() / G_USEC_PER_SEC));
    json_object_set_new(sample, "llvm", json_pack("[i]", (int)llvm_major()));
    return sample;
}

static bool record_explained(const store *findings, json_t *bucket, json_t *sample, GBytes *source,
                             GError **error) {
    entry_count_one(bucket, findings->origin);
    if (!store_save_bucket(findings, bucket, error))
        return false;
    json_int_t count = entry_count(bucket);
    if ((count & (count - 1)) == 0) { // Steering needs only the count's order of magnitude.
        g_autoptr(json_t) buckets = store_buckets(findings);
        if (!store_refresh_known(findings, buckets, error))
            return false;
    }

    double doubt = guess_doubt(bucket, sample);
    if (doubt == 0)
        return true;
    g_autofree char *key = g_strdup(entry_text(sample, "name"));
    rename_sample(sample, entry_text(bucket, "id"), key, DOUBTS_PER_BUCKET);
    entry_set_text(sample, "guess", entry_text(bucket, "id"));
    g_autoptr(json_t) holder = store_sample(findings, DOUBTS, entry_text(sample, "name"));
    bool taken =
        holder && (guess_doubt(bucket, holder) >= doubt || entry_number(holder, "attempts"));
    return taken || store_save_sample(findings, DOUBTS, sample, source, error);
}

// The entry that the sample joins, if any. Where the shelf is crowded, this renames the sample.
static json_t *find_pending(const store *findings, json_t *sample) {
    g_autofree char *key = g_strdup(entry_text(sample, "name"));
    json_t *entry = store_sample(findings, PENDING, key);
    if (entry)
        return entry;
    g_auto(GStrv) names = store_names(findings, PENDING);
    bool has_sibling = false;
    for (GStrv name = names; *name; name++)
        has_sibling |= strncmp(*name, key, BUCKET_ID_SIZE) == 0;
    json_object_set_new(sample, "listed", json_boolean(!has_sibling));

    unsigned count = g_strv_length(names);
    if (count < ROOMY_PENDING || (!has_sibling && count < FULL_PENDING))
        return NULL;
    rename_sample(sample, entry_text(sample, count < FULL_PENDING ? "signature" : "verdict"), key,
                  COARSE_KEYS);
    return store_sample(findings, PENDING, entry_text(sample, "name"));
}

static bool record_unexplained(const store *findings, json_t *sample, GBytes *source,
                               GError **error) {
    g_autoptr(json_t) entry = find_pending(findings, sample);
    entry_count_one(sample, findings->origin);
    if (!entry)
        return store_save_sample(findings, PENDING, sample, source, error);

    entry_join(entry, sample, JOIN_OTHER_FINDINGS);
    bool smaller = entry_number(sample, "instructions") < entry_number(entry, "instructions") &&
                   !entry_number(entry, "attempts");
    static const char *const of_the_case[] = {"instructions", "reason",   "config", "features",
                                              "telling",      "families", "side"};
    for (size_t i = 0; smaller && i < G_N_ELEMENTS(of_the_case); i++)
        json_object_set(entry, of_the_case[i], json_object_get(sample, of_the_case[i]));
    return store_save_sample(findings, PENDING, entry, smaller ? source : NULL, error);
}

bool buckets_record(const char *folder, GBytes *source, const check_result *result,
                    GError **error) {
    g_autoptr(GBytes) text =
        source_is_bitcode(source) ? g_bytes_ref(source) : with_config(source, &result->config);
    g_autoptr(json_t) sample = new_sample(text, result);
    g_autofree char *key = cheap_key(sample, text, result);
    rename_sample(sample, entry_text(sample, "signature"), key, 0);

    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(json_t) known = store_known(findings);
    g_autoptr(json_t) bucket =
        store_bucket(findings, entry_text(guess_bucket(known, sample), "id"));
    return bucket ? record_explained(findings, bucket, sample, text, error)
                  : record_unexplained(findings, sample, text, error);
}

static void avoidance_clear(void *element) {
    g_strfreev((GStrv)((struct avoidance *)element)->features);
}

// To avoid loops, shifts or one of its options would starve a pass for the sake of one bug in it. A
// construct or an intrinsic leaves it the rest of its input.
static bool would_starve_a_pass(const json_t *bucket) {
    if (!g_str_equal(entry_text(bucket, "stage"), blamed_stage_name(BLAME_MIDDLE_END)))
        return false;
    const json_t *needs = json_object_get(bucket, "steering");
    for (size_t i = 0; i < json_array_size(needs); i++) {
        const json_t *feature = json_array_get(needs, i);
        bool is_intrinsic =
            json_is_string(feature) && g_str_has_prefix(json_string_value(feature), "llvm.");
        if (is_setting(feature) ||
            (!is_intrinsic && !set_contains(json_object_get(bucket, "telling"), feature)))
            return true;
    }
    return false;
}

GArray *buckets_avoidances(const char *folder) {
    GArray *avoidances = g_array_new(false, false, sizeof(struct avoidance));
    g_array_set_clear_func(avoidances, avoidance_clear);
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(json_t) known = store_known(findings);
    g_autoptr(json_t) loaded = json_integer(llvm_major());
    for (size_t i = 0; i < json_array_size(known); i++) {
        const json_t *bucket = json_array_get(known, i);
        const json_t *needs = json_object_get(bucket, "steering");
        json_int_t count = entry_number(bucket, "count");
        if (count < COUNT_BEFORE_STEERING || !json_array_size(needs) ||
            would_starve_a_pass(bucket) || !set_contains(json_object_get(bucket, "llvm"), loaded))
            continue;
        GStrv features = g_new0(char *, json_array_size(needs) + 1);
        for (size_t j = 0; j < json_array_size(needs); j++)
            features[j] = g_strdup(json_string_value(json_array_get(needs, j)));
        // Never to nothing: other bugs may need the same features.
        double keep = MAX(sqrt((double)COUNT_BEFORE_STEERING / (double)count) / 2, 0.05);
        struct avoidance avoidance = {(const char *const *)features, keep};
        g_array_append_val(avoidances, avoidance);
    }
    return avoidances;
}
