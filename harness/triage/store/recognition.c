#include "harness/triage/store/recognition.h"

#include "harness/triage/culprits.h"
#include "harness/triage/reproducer/culprit_section.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/filing.h"

struct attempt {
    sample *waiting;
    const bucket *home; // Or NULL.
};

struct recogniser {
    char *folder;
    const struct reduce_options *options;
    store *unlocked;
    GPtrArray *buckets;
    bucket_index *index;
    catalog *catalogs[NOVELTY_OLD + 1][VERDICT_COUNT]; // Each is made when it is needed.
    GArray *attempts;                                  // struct attempt
};

static void attempt_clear(void *attempt) {
    sample_free(((struct attempt *)attempt)->waiting);
}

recogniser *recogniser_new(const char *folder, const struct reduce_options *options) {
    recogniser *buckets = g_new0(recogniser, 1);
    buckets->folder = g_strdup(folder);
    buckets->options = options;
    buckets->unlocked = store_open(folder);
    buckets->buckets = store_buckets(buckets->unlocked);
    buckets->index = bucket_index_new(buckets->buckets);
    buckets->attempts = g_array_new(false, false, sizeof(struct attempt));
    g_array_set_clear_func(buckets->attempts, attempt_clear);
    return buckets;
}

#define FOR_EACH_CATALOG(it, buckets)                                                              \
    for (size_t novelty = 0; novelty <= NOVELTY_OLD; novelty++)                                    \
        for (catalog **it = (buckets)->catalogs[novelty];                                          \
             it < (buckets)->catalogs[novelty] + VERDICT_COUNT; it++)                              \
            if (*it)

void recogniser_free(recogniser *buckets) {
    FOR_EACH_CATALOG(each, buckets)
        catalog_free(*each);
    g_array_unref(buckets->attempts);
    bucket_index_free(buckets->index);
    g_ptr_array_unref(buckets->buckets);
    store_close(buckets->unlocked);
    g_free(buckets->folder);
    g_free(buckets);
}

specimen *bucket_specimen(const char *folder, const bucket *filed,
                          const struct reduce_options *options) {
    g_autofree char *path = g_build_filename(folder, "findings", filed->entry.id, "repro.ll", NULL);
    specimen *made = specimen_at(filed->entry.id, path, &filed->diagnosis, options);
    made->may_hang = filed->entry.smallest.verdict == VERDICT_COMPILER_HANG;
    return made;
}

static const catalog *catalog_for(recogniser *buckets, enum novelty novelty, enum verdict verdict) {
    catalog **made = &buckets->catalogs[novelty][verdict];
    if (*made)
        return *made;
    GPtrArray *specimens = specimens_new();
    for (unsigned i = 0; i < buckets->buckets->len; i++) {
        const bucket *filed = buckets->buckets->pdata[i];
        if (bucket_is_reduced(filed) && !filed->conclusive &&
            entry_novelty(&filed->entry) == novelty && filed->entry.smallest.verdict == verdict)
            g_ptr_array_add(specimens, bucket_specimen(buckets->folder, filed, buckets->options));
    }
    return *made = catalog_new(specimens);
}

static const catalog *catalog_for_entry(recogniser *buckets, const struct entry *entry) {
    return catalog_for(buckets, entry_novelty(entry), entry->smallest.verdict);
}

static json_int_t count_recognisers(recogniser *buckets, const sample *waiting) {
    const GPtrArray *specimens = catalog_specimens(catalog_for_entry(buckets, &waiting->entry));
    json_int_t count = 0;
    for (unsigned i = 0; i < specimens->len; i++) {
        const enum cause_basis basis = ((const specimen *)specimens->pdata[i])->diagnosis.basis;
        count += basis == CAUSE_BY_SYMPTOM || basis == CAUSE_BY_CURES;
    }
    return count;
}

bool is_worth_recognising(recogniser *buckets, const sample *waiting) {
    return waiting->entry.smallest.verdict != VERDICT_COMPILER_HANG &&
           count_recognisers(buckets, waiting) != waiting->compared_with;
}

bool recognise_sample(recogniser *buckets, const sample *waiting, GBytes *source) {
    g_autoptr(specimen) subject = specimen_of(source, NULL, buckets->options);
    const specimen *same = catalog_recognise(catalog_for_entry(buckets, &waiting->entry), subject);
    const struct attempt attempt = {sample_copy(waiting),
                                    same ? indexed_bucket(buckets->index, same->name) : NULL};
    attempt.waiting->compared_with = count_recognisers(buckets, waiting);
    g_array_append_val(buckets->attempts, attempt);
    return same;
}

const bucket *bucket_with_cause(recogniser *buckets, finding *found) {
    const catalog *alike = catalog_for(buckets, found->baseline.novelty, found->result->verdict);
    const specimen *same = catalog_match(alike, found->specimen);
    return same ? indexed_bucket(buckets->index, same->name) : NULL;
}

static bool lacks_diagnosis(const recogniser *buckets, const bucket *filed) {
    const enum novelty novelty = entry_novelty(&filed->entry);
    return bucket_is_reduced(filed) && !filed->conclusive &&
           (buckets->options->only_new ? novelty == NOVELTY_NEW : novelty < NOVELTY_FIXED) &&
           names_contain(filed->entry.builds, on_loaded_llvm().build) && !filed->culprits->len &&
           (!diagnosis_is_current(&filed->diagnosis) ||
            (filed->diagnosis.basis == CAUSE_OPEN && *filed->diagnosis.symptom));
}

bool diagnose_next_bucket(recogniser *buckets) {
    for (unsigned i = 0; i < buckets->buckets->len; i++) {
        const bucket *filed = buckets->buckets->pdata[i];
        const GPtrArray *specimens =
            lacks_diagnosis(buckets, filed)
                ? catalog_specimens(catalog_for_entry(buckets, &filed->entry))
                : NULL;
        for (unsigned j = 0; specimens && j < specimens->len; j++) {
            specimen *each = specimens->pdata[j];
            if (!g_str_equal(each->name, filed->entry.id))
                continue;
            specimen_diagnose(each);
            return each->has_news;
        }
    }
    return false;
}

static bool save_with_culprits(const store *findings, bucket *filed, const GPtrArray *culprits,
                               const GPtrArray *places, GError **error) {
    g_ptr_array_set_size(filed->culprits, 0);
    g_ptr_array_set_size(filed->culprit_places, 0);
    for (unsigned i = 0; i < MIN(culprits->len, places->len); i++) {
        g_ptr_array_add(filed->culprits, g_strdup(culprits->pdata[i]));
        g_ptr_array_add(filed->culprit_places, g_strdup(places->pdata[i]));
    }
    g_autofree char *path = store_path(findings, "%s/report.md", filed->entry.id);
    g_autofree char *report = NULL;
    g_autofree char *named = g_file_get_contents(path, &report, NULL, NULL)
                                 ? with_culprits(report, culprits, places)
                                 : NULL;
    return (!named || write_file(path, named, -1, error)) &&
           store_save_bucket(findings, filed, error);
}

bool buckets_set_culprits(const char *folder, const char *id, const GPtrArray *culprits,
                          const GPtrArray *places, GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    g_autoptr(bucket) filed = findings ? store_bucket(findings, id, NULL) : NULL;
    return filed ? save_with_culprits(findings, filed, culprits, places, error) : findings != NULL;
}

static bool save_diagnosis(const recogniser *buckets, specimen *examined, GError **error) {
    examined->has_news = false;
    const bucket *seen = indexed_bucket(buckets->index, examined->name);
    g_autoptr(GPtrArray) culprits = names_new(), places = names_new();
    if (!seen->culprits->len)
        name_culprits(examined->suspects, culprits, places);
    g_autoptr(store) findings = store_open_locked(buckets->folder, error);
    g_autoptr(bucket) filed = findings ? store_bucket(findings, examined->name, NULL) : NULL;
    // Another process may have given it a new reproducer.
    if (!filed || (diagnosis_is_current(&filed->diagnosis) && filed->diagnosis.basis != CAUSE_OPEN))
        return findings;
    diagnosis_copy(&filed->diagnosis, &examined->diagnosis);
    return culprits->len ? save_with_culprits(findings, filed, culprits, places, error)
                         : store_save_bucket(findings, filed, error);
}

static bool save_attempt(const recogniser *buckets, const store *findings,
                         const struct attempt *attempt, GError **error) {
    g_autoptr(sample) waiting = store_sample(findings, PENDING, attempt->waiting->name, NULL);
    if (!waiting || !entry_answers_to(&waiting->entry, attempt->waiting->entry.id))
        return true;
    g_autoptr(bucket) home =
        attempt->home ? store_bucket(findings, attempt->home->entry.id, NULL) : NULL;
    if (home)
        return file_recognised(findings, waiting, home, buckets->index, error);
    waiting->compared_with = attempt->waiting->compared_with;
    return store_save_sample(findings, PENDING, waiting, NULL, error);
}

bool recogniser_save(recogniser *buckets, GError **error) {
    // The signal may have ended any check.
    if (buckets->options->interrupted && *buckets->options->interrupted)
        return true;
    FOR_EACH_CATALOG(each, buckets) {
        const GPtrArray *specimens = catalog_specimens(*each);
        for (unsigned i = 0; i < specimens->len; i++) {
            specimen *examined = specimens->pdata[i];
            if (examined->has_news && !save_diagnosis(buckets, examined, error))
                return false;
        }
    }
    if (!buckets->attempts->len)
        return true;
    g_autoptr(store) findings = store_open_locked(buckets->folder, error);
    bool is_saved = findings;
    for (unsigned i = 0; is_saved && i < buckets->attempts->len; i++)
        is_saved = save_attempt(buckets, findings,
                                &g_array_index(buckets->attempts, struct attempt, i), error);
    g_array_set_size(buckets->attempts, 0);
    return is_saved && settle_store(findings, error);
}
