// Queues seeds, unmeasured corpus files and csmith programs for the producers. What it prints is
// shown to the user. After a restart it begins again, and skips the cases that have been tried.
#include "harness/campaign/folder.h"
#include "harness/campaign/roles/csmith.h"
#include "harness/campaign/roles/roles.h"
#include "harness/campaign/shared_state.h"
#include "harness/import/import.h"
#include "ir/case/source.h"
#include "oracles/result/family.h"
#include "support/paths.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SKIPS_EXPLAINED = 5,
    CSMITH_PERCENT = 1, // Of the campaign's CPU time.
    CSMITH_BYTE_LIMIT = 48 << 10,
    CSMITH_FAILURE_LIMIT = 5,
};

// False for a case that AFL++ cannot carry.
static bool offer(struct shared_state *shared, GBytes *source, enum origin origin) {
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    if (size == 0 || size > AFL_INPUT_LIMIT)
        return false;
    if (!shared_find_case(shared, case_hash(text, size)))
        shared_offer(shared, source, origin);
    shared_charge(shared, CPU_SEEDS);
    return true;
}

static void offer_file(struct shared_state *shared, const char *path, enum origin origin) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = source_read(path, &error);
    if (source)
        offer(shared, source, origin);
    else
        printf("skipped %s\n", error->message);
}

static void offer_own_seeds(struct shared_state *shared) {
    g_autofree char *root = data_path("seeds");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        g_autofree char *folder = g_build_filename(root, family_name(family), NULL);
        if ((shared->families & FAMILY_BIT(family)) && g_file_test(folder, G_FILE_TEST_IS_DIR))
            collect_files(folder, source_has_ir_extension, paths);
    }
    if (paths->len == 0)
        printf("no seeds in %s: starting from generated programs\n", root);
    for (unsigned i = 0; i < paths->len; i++)
        offer_file(shared, paths->pdata[i], ORIGIN_SEED);
}

struct intake {
    struct shared_state *shared;
    unsigned inputs, cases, skipped;
};

static bool offer_imported(const char *name, const import_result *result,
                           G_GNUC_UNUSED unsigned index, G_GNUC_UNUSED unsigned count,
                           void *context) {
    struct intake *intake = context;
    unsigned before = intake->cases;
    for (unsigned i = 0; i < result->cases->len; i++) {
        const struct imported_case *imported = result->cases->pdata[i];
        intake->cases += offer(intake->shared, imported->source, ORIGIN_SEED);
    }
    intake->inputs++;
    if (intake->cases == before && intake->skipped++ < SKIPS_EXPLAINED)
        printf("skipped the seed %s: %s\n", name, result->detail ? result->detail : "too large");
    return true;
}

static void offer_user_seeds(struct shared_state *shared, char **paths) {
    struct intake intake = {.shared = shared};
    import_seeds((const char *const *)paths, (shared->jobs + 1) / 2, offer_imported, &intake);
    printf("--seeds gave %u cases from %u inputs, of which %u were skipped\n", intake.cases,
           intake.inputs, intake.skipped);
}

static void offer_unmeasured_corpus(struct shared_state *shared, const GPtrArray *paths) {
    for (unsigned i = 0; i < paths->len; i++) {
        uint64_t hash = corpus_path_hash(paths->pdata[i]);
        if (!hash || !shared_find_case(shared, hash))
            offer_file(shared, paths->pdata[i], ORIGIN_CORPUS);
    }
}

// Returns only with the reason why csmith cannot be used.
static void offer_csmith_programs(struct shared_state *shared, const char *scratch,
                                  GError **error) {
    g_autoptr(csmith) tools = csmith_find(error);
    if (!tools)
        return;
    struct rng rng = {shared->seed + shared->tally.counters[COUNTER_EXECS]};
    for (unsigned failures = 0; failures < CSMITH_FAILURE_LIMIT;) {
        shared_charge(shared, CPU_SEEDS);
        while (!shared_within_share(shared, CPU_SEEDS, CSMITH_PERCENT, 0))
            g_usleep(G_USEC_PER_SEC / 2);
        g_clear_error(error);
        g_autoptr(GBytes) source = csmith_generate(tools, scratch, &rng, error);
        failures = source ? 0 : failures + 1;
        if (source && g_bytes_get_size(source) <= CSMITH_BYTE_LIMIT)
            offer(shared, source, ORIGIN_FRESH);
    }
}

// The arguments are a scratch folder and then the user's seeds.
int seed_loader_main(int argc, char **argv) {
    struct shared_state *shared = shared_join();
    setvbuf(stdout, NULL, _IOLBF, 0);
    g_autoptr(GPtrArray) corpus = corpus_files(shared->folder);
    offer_own_seeds(shared);
    if (argc > 2)
        offer_user_seeds(shared, argv + 2);
    offer_unmeasured_corpus(shared, corpus);
    g_clear_pointer(&corpus, g_ptr_array_unref);

    if (shared->families & (FAMILY_BIT(FAMILY_ARITH) | FAMILY_BIT(FAMILY_PHI))) {
        g_autoptr(GError) error = NULL;
        offer_csmith_programs(shared, argv[1], &error);
        printf("going on without csmith programs: %s\n", error->message);
    }
    shared_charge(shared, CPU_SEEDS);
    return EXIT_SUCCESS;
}
