#include "harness/report/known_causes.h"

#include "harness/regress/suite.h"
#include "harness/report/diagnosis_cache.h"
#include "harness/report/known.h"
#include "harness/triage/cure/probe.h"
#include "harness/triage/reproducer/verdicts.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/recognition.h"
#include "ir/libllvm/library.h"
#include "support/error.h"
#include "support/paths.h"

#define FORMER_LIST "known-buckets.txt"

enum { NEAREST_TO_DIAGNOSE = 4 };

static bool add_source(known_bugs *bugs, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, ".ll")) {
        const unsigned before = bugs->paths->len;
        suite_collect(path, bugs->paths);
        bugs->names_reproducers = true;
        for (unsigned i = before; i < bugs->paths->len; i++) {
            if (!case_is_readable(bugs->paths->pdata[i], error))
                return false;
        }
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (g_str_equal(name, FORMER_LIST) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_with(error,
                         "%s does not exist. diverge no longer comes with a list of ids: the "
                         "reproducers beside it are the known bugs, so pass `--known %s`.",
                         path, folder);
    return known_read(path, bugs->ids, error);
}

known_bugs *known_bugs_read(char *const *paths, GError **error) {
    g_autoptr(known_bugs) bugs = g_new0(known_bugs, 1);
    bugs->ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bugs->paths = names_new();
    for (; *paths; paths++) {
        if (!add_source(bugs, *paths, error))
            return NULL;
    }
    return g_steal_pointer(&bugs);
}

void known_bugs_free(known_bugs *bugs) {
    g_hash_table_unref(bugs->ids);
    g_ptr_array_unref(bugs->paths);
    g_free(bugs);
}

// An id that was given to one of diverge's own reproducers stands for that.
static void add_listed_reproducers(known_bugs *bugs) {
    g_autofree char *folder = data_path("crashes");
    g_autoptr(GPtrArray) paths = names_new();
    if (g_hash_table_size(bugs->ids))
        suite_collect(folder, paths);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) source = source_read(paths->pdata[i], NULL);
        g_autofree char *id = source ? source_directive(source, "bucket") : NULL;
        if (id && g_hash_table_contains(bugs->ids, id))
            g_ptr_array_add(bugs->paths, g_strdup(paths->pdata[i]));
    }
}

// One that fails otherwise than it did on this version shows a new bug, and must not excuse it.
static bool fails_as_recorded(specimen *known, GBytes *source) {
    const struct record record = recorded_verdict(source, llvm_major(), "");
    if (record.source != RECORD_OWN || !verdict_is_decisive(record.verdict))
        return true;
    return record.verdict != VERDICT_AGREE && specimen_examine(known) &&
           g_str_equal(known->diagnosis.verdict, verdict_name(record.verdict));
}

struct comparison {
    known_bugs *bugs;
    const char *campaign;
    struct reduce_options options;
    diagnosis_cache *cache;
    catalog *known;
};

static specimen *cached_specimen(struct comparison *comparison, const bucket *listed) {
    specimen *made = bucket_specimen(comparison->campaign, listed, &comparison->options);
    diagnosis_cache_fill(comparison->cache, made);
    return made;
}

static bool is_listed(const known_bugs *bugs, const bucket *listed) {
    return entry_is_among(&listed->entry, bugs->ids);
}

static catalog *known_catalog(struct comparison *comparison, const GPtrArray *buckets) {
    GPtrArray *specimens = specimens_new();
    const GPtrArray *paths = comparison->bugs->paths;
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) source = source_read(paths->pdata[i], NULL);
        if (!source)
            continue;
        g_autoptr(specimen) known =
            specimen_at(paths->pdata[i], paths->pdata[i], NULL, &comparison->options);
        const char *hang = verdict_name(VERDICT_COMPILER_HANG);
        known->may_hang =
            memmem(g_bytes_get_data(source, NULL), g_bytes_get_size(source), hang, strlen(hang));
        diagnosis_cache_fill(comparison->cache, known);
        if (fails_as_recorded(known, source))
            g_ptr_array_add(specimens, g_steal_pointer(&known));
    }
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *listed = buckets->pdata[i];
        if (bucket_is_reduced(listed) && is_listed(comparison->bugs, listed))
            g_ptr_array_add(specimens, cached_specimen(comparison, listed));
    }
    return catalog_new(specimens);
}

static void settle(struct comparison *comparison, bucket *listed, specimen *subject,
                   const specimen *same) {
    if (same) {
        set_text(&listed->known_as, same->name);
        g_hash_table_add(comparison->bugs->ids, g_strdup(listed->entry.id));
        return;
    }
    g_autoptr(GPtrArray) nearest = catalog_nearest(comparison->known, subject, 1);
    if (nearest->len)
        set_text(&listed->nearest_known, ((const specimen *)nearest->pdata[0])->name);
}

static bool is_fixed(const bucket *listed, specimen *subject) {
    return !specimen_examine(subject) && !listed->flaky &&
           !names_contain(listed->entry.builds, on_loaded_llvm().build) &&
           specimen_comes_out_right(subject);
}

// A bucket that is known by its message may keep a reproducer from a build before this one.
static void trust_signature(const bucket *listed, specimen *subject) {
    if (!listed->conclusive || !names_contain(listed->entry.builds, on_loaded_llvm().build) ||
        specimen_examine(subject))
        return;
    set_text(&subject->diagnosis.symptom, listed->entry.smallest.signature);
    subject->diagnosis.basis = CAUSE_BY_SYMPTOM;
    subject->has_news = false;
}

static void compare_reduced(struct comparison *comparison, const GPtrArray *buckets) {
    g_autoptr(GPtrArray) subjects = specimens_new();
    for (unsigned i = 0; i < buckets->len; i++) {
        specimen *subject = cached_specimen(comparison, buckets->pdata[i]);
        g_ptr_array_add(subjects, subject);
        trust_signature(buckets->pdata[i], subject);
        if (!catalog_recognise(comparison->known, subject))
            specimen_diagnose(subject);
    }
    catalog_expect(comparison->known, subjects);
    for (unsigned i = 0; i < buckets->len; i++) {
        bucket *listed = buckets->pdata[i];
        specimen *subject = subjects->pdata[i];
        listed->is_fixed = comparison->bugs->names_reproducers && is_fixed(listed, subject);
        settle(comparison, listed, subject, catalog_match(comparison->known, subject));
        diagnosis_cache_keep(comparison->cache, subject);
    }
}

// A case that is not reduced can only be recognised, and only by reproducers whose cures are known.
static const specimen *recognise_unreduced(const struct comparison *comparison, specimen *subject) {
    const specimen *same = catalog_recognise(comparison->known, subject);
    g_autoptr(GPtrArray) nearest = catalog_nearest(comparison->known, subject, NEAREST_TO_DIAGNOSE);
    for (unsigned i = 0; !same && subject->diagnosis.basis == CAUSE_OPEN && i < nearest->len; i++) {
        specimen_diagnose(nearest->pdata[i]);
        same = catalog_recognise(comparison->known, subject);
    }
    return same;
}

static void compare_pending(struct comparison *comparison, bucket *listed, GHashTable *cases) {
    const GPtrArray *paths = g_hash_table_lookup(cases, listed->entry.smallest.signature);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autoptr(specimen) subject = specimen_at("", paths->pdata[i], NULL, &comparison->options);
        subject->may_hang = listed->entry.smallest.verdict == VERDICT_COMPILER_HANG;
        const specimen *same = recognise_unreduced(comparison, subject);
        if (!same || i + 1 == paths->len) {
            settle(comparison, listed, subject, same);
            return;
        }
    }
}

bool recognise_known(known_bugs *bugs, const char *campaign, GPtrArray *buckets,
                     const llvm_choice *llvm, GError **error) {
    g_autoptr(GPtrArray) reduced = g_ptr_array_new(), pending = g_ptr_array_new();
    bool lists_a_reproducer = false;
    for (unsigned i = 0; i < buckets->len; i++) {
        bucket *listed = buckets->pdata[i];
        if (is_listed(bugs, listed))
            lists_a_reproducer |= bucket_is_reduced(listed);
        else if (!listed->unreproduced && entry_novelty(&listed->entry) < NOVELTY_FIXED)
            g_ptr_array_add(listed->pending ? pending : reduced, listed);
    }
    if (!reduced->len && !pending->len)
        return true;
    add_listed_reproducers(bugs);
    if (!bugs->names_reproducers && !bugs->paths->len && !lists_a_reproducer)
        return true;
    // Without the LLVM, a list of ids still stands for its own buckets.
    if (!llvm_loaded()->handle &&
        !campaign_load_llvm(campaign, llvm, bugs->names_reproducers ? error : NULL))
        return !bugs->names_reproducers;

    probe_keep_child();
    g_autoptr(diagnosis_cache) cache = diagnosis_cache_open();
    struct comparison comparison = {bugs, campaign, reduce_defaults(), cache, NULL};
    g_autoptr(catalog) known = comparison.known = known_catalog(&comparison, buckets);
    compare_reduced(&comparison, reduced);
    g_autoptr(GHashTable) cases = buckets_pending_cases(campaign);
    for (unsigned i = 0; i < pending->len; i++)
        compare_pending(&comparison, pending->pdata[i], cases);
    for (unsigned i = 0; i < catalog_specimens(known)->len; i++)
        diagnosis_cache_keep(cache, catalog_specimens(known)->pdata[i]);
    diagnosis_cache_save(cache);
    return true;
}
