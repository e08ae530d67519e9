#include "harness/triage/store/reask.h"

#include "harness/reduce/novelty.h"
#include "harness/triage/cure/cure.h"
#include "harness/triage/identity.h"
#include "harness/triage/store/buckets.h"
#include "harness/triage/store/filing.h"
#include "support/error.h"

enum { STEADY_TRIES = 3, FLAKY_TRIES = 16 };

struct baseline_answer stamped(struct baseline_answer answer) {
    if (answer.novelty != NOVELTY_UNASKED) {
        g_strlcpy(answer.baseline_build, baseline_build(), BUILD_NAME_SIZE);
        g_strlcpy(answer.tested_build, on_loaded_llvm().build, BUILD_NAME_SIZE);
    }
    return answer;
}

static bool is_stale(const struct entry *entry, enum reasking reasking) {
    const struct baseline_answer *answer = &entry->smallest.baseline;
    return !g_str_equal(answer->baseline_build, baseline_build()) ||
           (reasking == REASK_FOR_EITHER_LLVM && answer->novelty != NOVELTY_OLD &&
            !g_str_equal(answer->tested_build, on_loaded_llvm().build));
}

static struct baseline_answer ask_about(const struct entry *entry, GBytes *source, bool flaky) {
    if (!source)
        return stamped(answer_of(NOVELTY_UNDECIDED, VERDICT_AGREE, "the case cannot be read"));
    const struct check_options options = check_defaults();
    g_autoptr(check_result) result = check_source("finding", source, &options);
    unsigned tries = 1;
    for (; is_right(result) && tries < (flaky ? FLAKY_TRIES : STEADY_TRIES); tries++) {
        check_result_free(result);
        result = check_source("finding", source, &options);
    }
    if (is_right(result) && !flaky && !names_contain(entry->builds, on_loaded_llvm().build))
        return stamped(answer_of(NOVELTY_FIXED, VERDICT_AGREE, NULL));
    flaky = (flaky || tries > 1) && verdict_is_finding(result->verdict);
    return stamped(ask_baseline(source, result, flaky ? ASK_AS_FLAKY : ASK_FULLY));
}

static struct baseline_answer ask_about_bucket(const store *findings, const bucket *filed) {
    g_autofree char *path = store_path(findings, "%s/repro.ll", filed->entry.id);
    g_autoptr(GBytes) source = source_read(path, NULL);
    return ask_about(&filed->entry, source, filed->flaky);
}

void reask_buckets(const store *findings, GPtrArray *buckets) {
    for (unsigned i = 0; i < buckets->len; i++) {
        bucket *filed = buckets->pdata[i];
        if (is_stale(&filed->entry, REASK_FOR_BASELINE))
            filed->entry.smallest.baseline = ask_about_bucket(findings, filed);
    }
}

// A sample that turns out to be new must not pass for the bucket that has its id.
static void take_answer(sample *waiting, struct baseline_answer answer) {
    waiting->listed |= answer.novelty != entry_novelty(&waiting->entry) && !*waiting->guess;
    if (answer.novelty == NOVELTY_NEW && entry_novelty(&waiting->entry) != NOVELTY_NEW) {
        char id[BUCKET_ID_SIZE];
        id_from_text(id, waiting->entry.id);
        set_text(&waiting->entry.id, id);
        g_ptr_array_set_size(waiting->entry.aliases, 0);
    }
    waiting->entry.smallest.baseline = answer;
}

void reask_samples(const store *findings, const char *queue, GPtrArray *samples) {
    for (unsigned i = 0; i < samples->len; i++) {
        sample *waiting = samples->pdata[i];
        if (!is_stale(&waiting->entry, REASK_FOR_BASELINE))
            continue;
        g_autoptr(GBytes) source = store_sample_case(findings, queue, waiting);
        take_answer(waiting, ask_about(&waiting->entry, source, false));
    }
}

// The store is not locked while the baseline is asked, so each entry is read again to save it.
struct update {
    const char *folder;
    const store *unlocked;
    enum reasking reasking;
    const volatile sig_atomic_t *interrupted;
};

static bool update_bucket(const struct update *update, const bucket *seen, GError **error) {
    const struct baseline_answer answer = ask_about_bucket(update->unlocked, seen);
    if (*update->interrupted)
        return true;
    if (answer.broken)
        return fail_with(error, "the baseline cannot be used: %s", answer.note);
    g_autoptr(store) findings = store_open_locked(update->folder, error);
    g_autoptr(bucket) filed = findings ? store_bucket(findings, seen->entry.id, NULL) : NULL;
    if (!filed)
        return findings;
    filed->entry.smallest.baseline = answer;
    return store_save_bucket(findings, filed, error);
}

static bool update_sample(const struct update *update, const char *queue, const sample *seen,
                          GError **error) {
    g_autoptr(GBytes) source = store_sample_case(update->unlocked, queue, seen);
    const struct baseline_answer answer = ask_about(&seen->entry, source, false);
    if (*update->interrupted || !source)
        return true;
    if (answer.broken)
        return fail_with(error, "the baseline cannot be used: %s", answer.note);
    g_autoptr(store) findings = store_open_locked(update->folder, error);
    g_autoptr(sample) waiting = findings ? store_sample(findings, queue, seen->name, NULL) : NULL;
    if (!waiting)
        return findings;
    take_answer(waiting, answer);
    if (answer.novelty != NOVELTY_NEW || g_str_equal(queue, PENDING))
        return store_save_sample(findings, queue, waiting, NULL, error);
    // Its bucket may be an old one. If not, settle_store moves it back.
    set_text(&waiting->guess, "");
    waiting->listed = true;
    if (!entry_count(&waiting->entry))
        entry_count_one(&waiting->entry, findings->origin);
    if (!store_save_sample(findings, PENDING, waiting, source, error))
        return false;
    store_delete_sample(findings, queue, waiting->name);
    return true;
}

bool buckets_reask(const char *folder, enum reasking reasking,
                   const volatile sig_atomic_t *interrupted, GError **error) {
    if (!baseline_library())
        return true;
    g_autoptr(store) unlocked = store_open(folder);
    const struct update update = {folder, unlocked, reasking, interrupted};
    unsigned asked = 0;
    g_autoptr(GPtrArray) buckets = store_buckets(unlocked);
    for (unsigned i = 0; i < buckets->len && !*interrupted; i++) {
        const bucket *seen = buckets->pdata[i];
        if (is_stale(&seen->entry, reasking) && ++asked && !update_bucket(&update, seen, error))
            return false;
    }
    for (const char *const *queue = (const char *[]){PENDING, GUESSED, NULL}; *queue; queue++) {
        g_autoptr(GPtrArray) samples = store_samples(unlocked, *queue);
        for (unsigned i = 0; i < samples->len && !*interrupted; i++) {
            const sample *seen = samples->pdata[i];
            if (is_stale(&seen->entry, reasking) && ++asked &&
                !update_sample(&update, *queue, seen, error))
                return false;
        }
    }
    g_autoptr(store) findings = asked ? store_open_locked(folder, error) : NULL;
    return !asked || (findings && settle_store(findings, error));
}
