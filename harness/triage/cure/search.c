#include "harness/triage/cure/search.h"

#include "harness/triage/cure/spectrum.h"

enum {
    MOST_CURES = 5,
    ENOUGH_CURES = 2,
    USUAL_TRIES = 80,
    MOST_TRIES_OF_PASSES = 500,
    MOST_TRIES_OF_BACK_END = 160,
    MISSES_IN_A_FUNCTION = 8, // Most of its branches cure, or few do.
    MOST_SPECIFIC = 40,
    SLOWEST_MICROSECONDS = 300000,
    RUNS_OF_MACHINE_CODE = 3,
};

// The search takes some two hundred checks.
static bool is_too_slow(const check_result *result) {
    uint64_t spent = 0;
    for (enum stage stage = 0; stage <= STAGE_CODEGEN; stage++)
        spent += result->stage_microseconds[stage];
    return spent > SLOWEST_MICROSECONDS;
}

// Wrong machine code may read garbage, and so come out right by luck.
static bool always_cures(const struct failing_case *failing, struct branch branch) {
    const unsigned runs = failing->check.last_stage == STAGE_RUN ? RUNS_OF_MACHINE_CODE : 1;
    for (unsigned i = 0; i < runs; i++) {
        if (!is_cured_by(failing, branch))
            return false;
    }
    return true;
}

static bool is_worth_going_on(const struct failing_case *failing, unsigned tries, unsigned cures) {
    const unsigned most = cures >= ENOUGH_CURES                         ? USUAL_TRIES
                          : failing->check.last_stage == STAGE_OPTIMIZE ? MOST_TRIES_OF_PASSES
                                                                        : MOST_TRIES_OF_BACK_END;
    return tries < most && cures < MOST_CURES;
}

struct cure_search search_cures(const struct failing_case *failing,
                                const volatile sig_atomic_t *interrupted) {
    const struct cure_search found = {g_array_new(false, false, sizeof(struct branch)),
                                      g_array_new(false, false, sizeof(struct branch))};
    // With hooks the fault is the caller's, and in no branch of LLVM.
    if (is_too_slow(failing->result) || check_has_hooks(&failing->check))
        return found;
    g_autoptr(GArray) ranked = rank_branches(failing);
    for (unsigned i = 0; i < MIN(ranked->len, MOST_SPECIFIC); i++)
        g_array_append_val(found.specific, g_array_index(ranked, struct ranked_branch, i).branch);

    g_autoptr(GHashTable) misses = g_hash_table_new(NULL, NULL); // By function.
    for (unsigned i = 0, tries = 0; i < ranked->len && !(interrupted && *interrupted) &&
                                    is_worth_going_on(failing, tries, found.cures->len);
         i++) {
        const struct branch branch = g_array_index(ranked, struct ranked_branch, i).branch;
        void *function = (void *)image_function_at(loaded_image(), branch.jump);
        const unsigned missed = GPOINTER_TO_UINT(g_hash_table_lookup(misses, function));
        if (missed == MISSES_IN_A_FUNCTION)
            continue;
        tries++;
        const bool cures = always_cures(failing, branch);
        if (cures)
            g_array_append_val(found.cures, branch);
        g_hash_table_insert(misses, function, GUINT_TO_POINTER(cures ? 0 : missed + 1));
    }
    return found;
}

void cure_search_clear(struct cure_search *found) {
    g_clear_pointer(&found->cures, g_array_unref);
    g_clear_pointer(&found->specific, g_array_unref);
}
