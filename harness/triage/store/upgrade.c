// Adds the LLVM build to entries that an older diverge wrote without one.
#include "harness/triage/store/buckets.h"

#include "harness/triage/store/store.h"

// Returns whether the entry changed.
static bool name_build(struct entry *entry, struct found_on assumed, const char *old_name) {
    const bool changed = entry_assume_llvm(entry, assumed);
    unsigned index;
    if (!g_ptr_array_find_with_equal_func(entry->builds, old_name, g_str_equal, &index))
        return changed;
    g_ptr_array_remove_index(entry->builds, index);
    entry_add_llvm(entry, on_loaded_llvm());
    return true;
}

static bool name_in_queue(const store *findings, const char *queue, struct found_on assumed,
                          const char *old_name, GError **error) {
    g_autoptr(GPtrArray) samples = store_samples(findings, queue);
    for (unsigned i = 0; i < samples->len; i++) {
        sample *waiting = samples->pdata[i];
        // The case of a sample with several versions may come from any of them.
        if (waiting->entry.majors->len == 1 && name_build(&waiting->entry, assumed, old_name) &&
            !store_save_sample(findings, queue, waiting, NULL, error))
            return false;
    }
    return true;
}

bool buckets_name_builds(const char *folder, struct found_on assumed, const char *old_name,
                         GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    for (unsigned i = 0; i < buckets->len; i++) {
        bucket *filed = buckets->pdata[i];
        if (name_build(&filed->entry, assumed, old_name) &&
            !store_save_bucket(findings, filed, error))
            return false;
    }
    return name_in_queue(findings, PENDING, assumed, old_name, error) &&
           name_in_queue(findings, GUESSED, assumed, old_name, error) &&
           store_refresh_known(findings, buckets, error);
}
