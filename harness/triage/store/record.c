// Stores a worker's new finding, and derives from the buckets which features to generate less of.
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/reask.h"

#include "harness/triage/identity.h"
#include "harness/triage/store/guess.h"
#include "harness/triage/store/store.h"
#include "harness/triage/violation/operations.h"
#include "ir/case/directives.h"
#include "ir/case/features.h"

#include <math.h>
#include <string.h>

enum {
    ROOMY_PENDING = 192, // Past this many entries, cheap keys get coarser.
    FULL_PENDING = 1024, // Past this many, they are no more than a share of the signature.
    COARSE_KEYS = 16,
    TELLING_SIZE = 40, // Instructions.
    GUESSED_PER_BUCKET = 8,
    COUNT_BEFORE_STEERING = 4,
};

// All that is known of a finding's cause before it is reduced.
static char *cheap_key(const sample *made, GBytes *source, const check_result *result) {
    if (signature_is_conclusive(result))
        return g_strdup("");
    const GPtrArray *telling = made->entry.smallest.telling;
    // A large program has nearly every operation.
    if (result->example && result->instructions > TELLING_SIZE) {
        g_autofree char *origin =
            printed_operation(result->example->origin ? result->example->origin : "");
        return g_strdup_printf("%s %s %s", violation_name(result->example->violation),
                               origin ? origin : "", result->config.passes);
    }
    g_autofree char *features = names_join(telling, ",");
    // With no telling feature, the mutation that made the case fail is the best hint.
    g_autofree char *mutations =
        telling->len ? NULL : source_directive(source, MUTATIONS_DIRECTIVE);
    const char *last =
        mutations && strchr(mutations, ',') ? strrchr(mutations, ',') + 1 : mutations;
    return g_strdup_printf("%s %s %d %d%s", features, last ? last : "", result->actual.ending,
                           g_str_equal(result->config.passes, "none"), made->side);
}

// The builds and the novelty are part of the name, so that a case never takes the place of one that
// differs in those.
static void rename_sample(sample *made, const char *group, const char *key, unsigned choices) {
    const struct baseline_answer *answer = &made->entry.smallest.baseline;
    g_autofree char *build = g_strconcat(on_loaded_llvm().build, answer->baseline_build,
                                         novelty_name(answer->novelty), NULL);
    g_autofree char *choice = choices ? g_strdup_printf("%u %s", g_str_hash(key) % choices, build)
                                      : g_strconcat(key, " ", build, NULL);
    char first[BUCKET_ID_SIZE], second[BUCKET_ID_SIZE];
    id_from_text(first, group);
    id_from_text(second, choice);
    g_autofree char *name = g_strconcat(first, "-", second, NULL);
    set_text(&made->name, name);
}

// One more run of the passes says which side of the compiler made wrong code.
static void note_side(sample *made, GBytes *source, const check_result *result) {
    if (result->example)
        set_text(&made->side, blamed_stage_name(BLAME_MIDDLE_END));
    if (result->verdict != VERDICT_WRONG_CODE || result->stage != STAGE_RUN)
        return;
    struct check_options options = check_defaults();
    options.config = &result->config;
    options.last_stage = STAGE_OPTIMIZE;
    options.refines = false;
    g_autoptr(check_result) passes = check_source("finding", source, &options);
    enum failure_side side = side_of(passes);
    if (side != SIDE_UNKNOWN)
        set_text(&made->side,
                 blamed_stage_name(side == SIDE_MIDDLE_END ? BLAME_MIDDLE_END : BLAME_BACK_END));
}

static sample *sample_for(GBytes *source, const check_result *result,
                          const struct baseline_answer *answer) {
    sample *made = sample_new();
    if (answer)
        made->entry.smallest.baseline = stamped(*answer);
    describe_case(&made->entry.smallest, source, result);
    note_side(made, source, result);
    // Unless the signature settles the bucket, the id must match nothing in another campaign: as an
    // alias, it would make a new bug pass for a known one.
    g_autofree char *unique = g_uuid_string_random();
    char id[BUCKET_ID_SIZE];
    const bool is_settled =
        signature_is_conclusive(result) && entry_novelty(&made->entry) == NOVELTY_UNASKED;
    id_from_text(id, is_settled ? made->entry.smallest.signature : unique);
    set_text(&made->entry.id, id);
    made->entry.first_seen = g_get_real_time() / G_USEC_PER_SEC;
    entry_add_llvm(&made->entry, on_loaded_llvm());
    return made;
}

static bool record_explained(const store *findings, bucket *home, sample *made, GBytes *source,
                             GError **error) {
    entry_count_one(&home->entry, findings->origin);
    if (!store_save_bucket(findings, home, error))
        return false;
    json_int_t count = entry_count(&home->entry);
    if ((count & (count - 1)) == 0) { // Steering needs only the count's order of magnitude.
        g_autoptr(GPtrArray) buckets = store_buckets(findings);
        if (!store_refresh_known(findings, buckets, error))
            return false;
    }

    double uncertainty = guess_uncertainty(home, made);
    if (uncertainty == 0)
        return true;
    rename_sample(made, home->entry.id, made->name, GUESSED_PER_BUCKET);
    set_text(&made->guess, home->entry.id);
    g_autoptr(sample) holder = store_sample(findings, GUESSED, made->name, NULL);
    bool taken = holder && (guess_uncertainty(home, holder) >= uncertainty || holder->attempts);
    return taken || store_save_sample(findings, GUESSED, made, source, error);
}

// A sample keeps its name when the baseline's answer changes, so this may rename the new one.
static sample *namesake(const store *findings, sample *made) {
    for (;;) {
        g_autoptr(sample) waiting = store_sample(findings, PENDING, made->name, NULL);
        if (!waiting || entry_novelty(&waiting->entry) == entry_novelty(&made->entry))
            return g_steal_pointer(&waiting);
        g_autofree char *kind = entry_kind(&made->entry);
        rename_sample(made, kind, made->name, 0);
    }
}

// The sample that a new one joins, if any. Where the queue is crowded, this renames the new one.
static sample *find_pending(const store *findings, sample *made) {
    sample *waiting = namesake(findings, made);
    if (waiting)
        return waiting;
    g_auto(GStrv) names = store_names(findings, PENDING);
    bool has_sibling = false;
    for (GStrv name = names; *name; name++)
        has_sibling |= strncmp(*name, made->name, BUCKET_ID_SIZE) == 0;
    made->listed = !has_sibling;

    unsigned count = g_strv_length(names);
    if (count < ROOMY_PENDING || (!has_sibling && count < FULL_PENDING))
        return NULL;
    const struct description *smallest = &made->entry.smallest;
    g_autofree char *kind = entry_kind(&made->entry);
    rename_sample(made, count < FULL_PENDING ? kind : verdict_name(smallest->verdict), made->name,
                  COARSE_KEYS);
    return namesake(findings, made);
}

static bool record_unexplained(const store *findings, sample *made, GBytes *source,
                               GError **error) {
    g_autoptr(sample) waiting = find_pending(findings, made);
    entry_count_one(&made->entry, findings->origin);
    if (!waiting)
        return store_save_sample(findings, PENDING, made, source, error);

    entry_join(&waiting->entry, &made->entry, JOIN_OTHER_FINDINGS);
    struct description *ours = &waiting->entry.smallest;
    const struct description *theirs = &made->entry.smallest;
    bool smaller = theirs->instructions < ours->instructions && !waiting->attempts &&
                   g_str_equal(theirs->signature, ours->signature);
    if (smaller) {
        description_copy(ours, theirs);
        set_text(&waiting->side, made->side);
    }
    return store_save_sample(findings, PENDING, waiting, smaller ? source : NULL, error);
}

bool buckets_record(const char *folder, GBytes *source, const check_result *result,
                    const struct baseline_answer *answer, GError **error) {
    g_autoptr(GBytes) text =
        source_is_bitcode(source) ? g_bytes_ref(source) : with_config(source, &result->config);
    g_autoptr(sample) made = sample_for(text, result, answer);
    g_autofree char *key = cheap_key(made, text, result);
    g_autofree char *kind = entry_kind(&made->entry);
    // Old findings wait for good, and must not crowd the queue.
    rename_sample(made, kind, key, entry_novelty(&made->entry) == NOVELTY_OLD ? COARSE_KEYS : 0);

    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(GPtrArray) known = store_known(findings);
    const bucket *guessed = guess_bucket(known, made);
    g_autoptr(bucket) home = guessed ? store_bucket(findings, guessed->entry.id, NULL) : NULL;
    return home ? record_explained(findings, home, made, text, error)
                : record_unexplained(findings, made, text, error);
}

static void avoidance_clear(void *element) {
    g_strfreev((GStrv)((struct avoidance *)element)->features);
}

// Generating fewer loops or shifts, or dropping an option, would leave a pass almost untested
// because of one bug. Avoiding a rare construct or an intrinsic does not.
static bool is_too_broad_to_avoid(const bucket *filed) {
    for (unsigned i = 0; filed->stage == BLAME_MIDDLE_END && i < filed->steering->len; i++) {
        const char *feature = filed->steering->pdata[i];
        if (is_setting(feature) || (!g_str_has_prefix(feature, "llvm.") &&
                                    !names_contain(filed->entry.smallest.telling, feature)))
            return true;
    }
    return false;
}

GArray *buckets_avoidances(const char *folder) {
    GArray *avoidances = g_array_new(false, false, sizeof(struct avoidance));
    g_array_set_clear_func(avoidances, avoidance_clear);
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) known = store_known(findings);
    for (unsigned i = 0; i < known->len; i++) {
        const bucket *filed = known->pdata[i];
        const GPtrArray *needs = filed->steering;
        json_int_t count = entry_count(&filed->entry);
        if (count < COUNT_BEFORE_STEERING || !needs->len || is_too_broad_to_avoid(filed) ||
            !names_contain(filed->entry.builds, on_loaded_llvm().build))
            continue;
        GStrv features = g_new0(char *, needs->len + 1);
        for (unsigned j = 0; j < needs->len; j++)
            features[j] = g_strdup(needs->pdata[j]);
        // Never to nothing: other bugs may need the same features.
        double keep = MAX(sqrt((double)COUNT_BEFORE_STEERING / (double)count) / 2, 0.05);
        struct avoidance avoidance = {(const char *const *)features, keep};
        g_array_append_val(avoidances, avoidance);
    }
    return avoidances;
}
