#include "harness/triage/cure/spectrum.h"

#include "harness/triage/cure/variants.h"
#include "support/files.h"
#include "support/paths.h"

#include <math.h>

enum { VARIANTS_OF_FUNCTION = 60, VARIANTS_OF_PROGRAM = 24, UNRELATED = 6, SEED_MS = 500 };

static GArray *taken_branches(const struct failing_case *failing) {
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(uint32_t));
    if (run_watching(failing, failing->source, NULL, hits) != RUN_FAILS)
        g_array_set_size(hits, 0);
    g_autoptr(GHashTable) orders = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < hits->len; i++)
        g_hash_table_insert(orders, GUINT_TO_POINTER(g_array_index(hits, uint32_t, i)),
                            GUINT_TO_POINTER(i + 1));

    GArray *branches = g_array_new(false, false, sizeof(struct ranked_branch));
    g_autoptr(GHashTable) jumps = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < hits->len; i++) {
        const uint32_t block = g_array_index(hits, uint32_t, i);
        uint32_t jump, target;
        if (!jump_after(block, &jump) || !g_hash_table_add(jumps, GUINT_TO_POINTER(jump)))
            continue;
        for (unsigned taken = 0; taken <= 1; taken++) {
            const struct branch branch = {jump, taken};
            const unsigned order =
                branch_target(branch, &target)
                    ? GPOINTER_TO_UINT(g_hash_table_lookup(orders, GUINT_TO_POINTER(target)))
                    : 0;
            const struct ranked_branch ranked = {
                branch, MAX(order, i + 1), .relays_result = tests_returned_pointer(block, jump)};
            if (order)
                g_array_append_val(branches, ranked);
        }
    }
    return branches;
}

// Runs a case, and sets `takes` for each of the ranked branches.
static enum run_outcome run(const GArray *ranked, const struct failing_case *failing,
                            GBytes *source, unsigned **takes) {
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(struct branch));
    for (unsigned i = 0; i < ranked->len; i++)
        g_array_append_val(branches, g_array_index(ranked, struct ranked_branch, i).branch);
    *takes = g_new0(unsigned, ranked->len + 1);
    return count_branches(failing, source, branches, *takes);
}

// Each trap costs time, so a branch that many cases take is no longer watched.
static void drop_common(GArray *ranked, unsigned most_unrelated, unsigned most_passing) {
    unsigned kept = 0;
    for (unsigned i = 0; i < ranked->len; i++) {
        const struct ranked_branch each = g_array_index(ranked, struct ranked_branch, i);
        if (each.unrelated <= most_unrelated && each.passing <= most_passing + 2 * each.failing)
            g_array_index(ranked, struct ranked_branch, kept++) = each;
    }
    g_array_set_size(ranked, kept);
}

static void count_unrelated(GArray *ranked, const struct failing_case *failing, GBytes *source) {
    struct failing_case other = *failing;
    other.check.refines = false;
    other.check.last_stage = MIN(other.check.last_stage, STAGE_CODEGEN);
    other.check.compile_ms += SEED_MS;
    g_autofree unsigned *takes = NULL;
    run(ranked, &other, source, &takes);
    for (unsigned i = 0; i < ranked->len; i++)
        g_array_index(ranked, struct ranked_branch, i).unrelated += takes[i];
}

static bool is_case(const char *path) {
    return g_str_has_suffix(path, ".ll");
}

static void count_seeds(GArray *ranked, const struct failing_case *failing) {
    static const char empty[] = "define i32 @main() {\n  ret i32 0\n}\n";
    g_autoptr(GBytes) nothing = g_bytes_new_static(empty, sizeof empty - 1);
    count_unrelated(ranked, failing, nothing);
    drop_common(ranked, 0, 0);

    g_autofree char *folder = data_path("seeds");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(folder, is_case, paths);
    for (unsigned i = 0; i < MIN(UNRELATED, paths->len); i++) {
        g_autoptr(GBytes) seed = source_read(paths->pdata[i * paths->len / UNRELATED], NULL);
        if (seed)
            count_unrelated(ranked, failing, seed);
        drop_common(ranked, UNRELATED / 2, 0);
    }
}

static void count_variants(GArray *ranked, const struct failing_case *failing) {
    const unsigned most = failing->check.inputs ? VARIANTS_OF_FUNCTION : VARIANTS_OF_PROGRAM;
    g_autoptr(GPtrArray) variants = near_variants(failing->source, failing->result, most);
    for (unsigned i = 0; i < variants->len; i++) {
        g_autofree unsigned *takes = NULL;
        const enum run_outcome outcome = run(ranked, failing, variants->pdata[i], &takes);
        for (unsigned j = 0; j < ranked->len; j++) {
            struct ranked_branch *each = &g_array_index(ranked, struct ranked_branch, j);
            each->failing += outcome == RUN_FAILS && takes[j];
            each->passing += outcome == RUN_PASSES && takes[j];
        }
        drop_common(ranked, UNRELATED, most / 3);
    }
}

// Of equals, the last is nearest to the decision: the earlier ones only match a pattern.
static int by_rank(const void *left, const void *right) {
    const struct ranked_branch *one = left, *other = right;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    if (one->relays_result != other->relays_result)
        return one->relays_result ? 1 : -1;
    return (one->order < other->order) - (one->order > other->order);
}

GArray *rank_branches(const struct failing_case *failing) {
    GArray *ranked = taken_branches(failing);
    if (!ranked->len)
        return ranked;
    count_seeds(ranked, failing);
    count_variants(ranked, failing);
    for (unsigned i = 0; i < ranked->len; i++) {
        struct ranked_branch *each = &g_array_index(ranked, struct ranked_branch, i);
        const double failures = 1 + each->failing; // Ochiai's measure, but for a constant factor.
        each->score = failures / sqrt(failures + each->passing + 2 * each->unrelated);
    }
    g_array_sort(ranked, by_rank);
    return ranked;
}
