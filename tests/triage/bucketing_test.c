// Measures bucketing: failing mutants of cases with different causes must fall into few buckets,
// and no bucket may mix two causes. As a test it makes 2 mutants of each of 3 causes.
//
//   triage_bucketing_test MUTANTS [CASE...]     by default, all the causes below
#include "tests/support/testing.h"

#include "harness/triage/catalog.h"
#include "harness/triage/triage.h"
#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "mutators/engine/mutate.h"
#include "support/files.h"
#include "support/rng.h"

#include <stdio.h>

#define CASES "../shared/cases/"

enum { SKIPPED = 77, TEST_MUTANTS = 2, TEST_CAUSES = 3, MOST_GENERATIONS = 3, TRIES = 40 };

static const char *const causes_on_22[] = {
    CASES "families/coldcc-double-result.ll",
    CASES "families/statepoint-result-i256.ll",
    CASES "families/vararg-win64-i32.ll",
    CASES "general/instcombine-select-masked-load.ll",
    CASES "general/musttail-stack-arg-dropped.ll",
    CASES "general/tailcc-aligned-stack-arg.ll",
    CASES "families/statepoint-callee-from-aggregate.ll",
    CASES "families/zero-call-regs-fp80.ll",
    CASES "families/rs4gc-va-arg-ref.ll",
    CASES "general/x86-select-not-scalar.ll",
};

struct measurement {
    struct rng rng;
    GPtrArray *buckets; // For each, a specimen that is named after the case that it came from.
    unsigned mutants, mixed;
};

static struct failure failure_for(GBytes *source, const struct config *config) {
    struct check_options options = check_defaults();
    options.config = config;
    options.interpret_optimized = true;
    options.limits = CAMPAIGN_LIMITS;
    g_autoptr(check_result) result = check_source("mutant", source, &options);
    return failure_of(result);
}

// A mutant, of up to three generations, that fails as the original does in the same configuration.
static GBytes *failing_mutant(GBytes *original, struct rng *rng) {
    struct case_header header;
    source_header("case", original, &header, NULL);
    struct failure wanted = failure_for(original, &header.config);
    struct mutate_options options = mutate_defaults();
    options.verifier_cases = false;
    // Other families would bring in the other causes.
    options.families = FAMILY_BIT(FAMILY_ARITH) | FAMILY_BIT(FAMILY_PHI);

    GBytes *current = g_bytes_ref(original);
    unsigned generations = rng_between(rng, 1, MOST_GENERATIONS);
    for (unsigned tries = 0; generations && tries < TRIES; tries++) {
        g_autoptr(mutation_parent) parent = mutation_parent_new(current, NULL);
        g_autoptr(GBytes) mutant = mutate_case(parent, NULL, rng_next(rng), &options);
        struct failure found = mutant ? failure_for(mutant, &header.config) : (struct failure){0};
        if (!failure_matches(&wanted, &found))
            continue;
        g_bytes_unref(current);
        current = with_config(mutant, &header.config);
        generations--;
    }
    return current;
}

static bool needs_no_report(G_GNUC_UNUSED finding *found, G_GNUC_UNUSED void *context) {
    return true;
}

static void measure_cause(struct measurement *measurement, const char *path, unsigned mutants) {
    g_autoptr(GBytes) original = source_read(path, NULL);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_hash_table_add(seen, g_bytes_ref(original));
    for (unsigned made = 0, tries = 0; made < mutants && tries < 4 * mutants; tries++) {
        g_autoptr(GBytes) mutant = failing_mutant(original, &measurement->rng);
        if (!g_hash_table_add(seen, without_directives(mutant, "mutations")) ||
            g_bytes_equal(mutant, original))
            continue;
        made++;
        struct reduce_options options = reduce_defaults();
        g_autoptr(finding) found =
            triage_unless_known("mutant", mutant, &options, needs_no_report, NULL);
        if (found->ending == REDUCE_NOT_FAILING)
            continue;
        measurement->mutants++;
        g_autoptr(catalog) known = catalog_new(g_ptr_array_ref(measurement->buckets));
        const specimen *same = catalog_match(known, found->specimen);
        measurement->mixed += same && !g_str_equal(same->name, path);
        if (!same) {
            specimen *first = specimen_of(found->source, NULL, &options);
            first->name = g_strdup(path);
            diagnosis_copy(&first->diagnosis, &found->specimen->diagnosis);
            g_ptr_array_add(measurement->buckets, first);
        }
        printf("%s %s %u>%u %s\n", strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
               same ? "known" : "new", found->original_instructions, found->instructions,
               found->title);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    unsigned mutants = argc > 1 ? (unsigned)g_ascii_strtoull(argv[1], NULL, 10) : TEST_MUTANTS;
    const char *const *paths = argc > 2 ? (const char *const *)argv + 2 : causes_on_22;
    unsigned causes = argc > 2   ? (unsigned)argc - 2
                      : argc > 1 ? G_N_ELEMENTS(causes_on_22)
                                 : TEST_CAUSES;
    if (load_llvm(NULL) != 0)
        return 1;
    if (!g_file_test(paths[0], G_FILE_TEST_EXISTS) || (argc <= 2 && llvm_major() != 22)) {
        puts("SKIP: this needs LLVM 22 and the cases in " CASES);
        return SKIPPED;
    }
    check_warm_up();

    g_autoptr(GPtrArray) buckets = specimens_new();
    struct measurement measurement = {.rng = {test_seed()}, .buckets = buckets};
    for (unsigned i = 0; i < causes; i++)
        measure_cause(&measurement, paths[i], mutants);
    unsigned count = buckets->len;
    printf("%u mutants of %u causes: %u buckets, %u mutants in another cause's bucket\n",
           measurement.mutants, causes, count, measurement.mixed);
    return measurement.mutants < causes * mutants || measurement.mixed || 2 * count > 3 * causes;
}
