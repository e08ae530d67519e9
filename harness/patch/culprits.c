#include "harness/patch/culprits.h"

#include "harness/triage/culprits.h"
#include "harness/triage/cure/probe.h"
#include "harness/triage/store/buckets.h"

enum { FEW_FUNCTIONS = 3 };

static GArray *differing_offsets(const code_change *change) {
    GArray *offsets = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < change->functions->len; i++) {
        const struct changed_function *function =
            &g_array_index(change->functions, struct changed_function, i);
        g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(uint32_t));
        append_blocks(blocks, image_code(loaded_image(), function->range.start), function->range);
        for (unsigned j = 0; j < function->differing->len; j++) {
            const uint32_t block =
                g_array_index(function->differing, uint32_t, j) - function->first_block;
            if (block < blocks->len)
                g_array_append_val(offsets, g_array_index(blocks, uint32_t, block));
        }
    }
    return offsets;
}

static bool blame_bucket(const char *folder, const bucket *filed, const GArray *differing,
                         GError **error) {
    g_autofree char *path = g_build_filename(folder, filed->path, NULL);
    g_autoptr(GBytes) source = source_read(path, NULL);
    if (!source || filed->entry.smallest.verdict == VERDICT_COMPILER_HANG)
        return true;
    struct check_options options = check_defaults();
    options.refines = false;
    options.last_stage = filed->stage == BLAME_MIDDLE_END ? STAGE_OPTIMIZE : STAGE_CODEGEN;
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(uint32_t));
    check_result_free(check_watching(source, &options, differing, hits));

    g_autoptr(GPtrArray) culprits = names_new(), places = names_new();
    name_culprits(hits, culprits, places);
    if (!culprits->len || (culprits->len > FEW_FUNCTIONS && filed->culprits->len))
        return true;
    for (unsigned i = 0; i < MIN(filed->culprits->len, filed->culprit_places->len); i++) {
        if (names_contain(culprits, filed->culprits->pdata[i]))
            continue;
        g_ptr_array_add(culprits, g_strdup(filed->culprits->pdata[i]));
        g_ptr_array_add(places, g_strdup(filed->culprit_places->pdata[i]));
    }
    return buckets_set_culprits(folder, filed->entry.id, culprits, places, error);
}

bool blame_change(const char *folder, const code_change *change, GError **error) {
    g_autoptr(GPtrArray) buckets = buckets_list(folder);
    if (!change || change->wide || !count_new(buckets))
        return true;
    g_autoptr(GArray) differing = differing_offsets(change);
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *filed = buckets->pdata[i];
        if (bucket_is_reduced(filed) && entry_novelty(&filed->entry) == NOVELTY_NEW &&
            !blame_bucket(folder, filed, differing, error))
            return false;
    }
    return true;
}
