#include "harness/import/pack.h"

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/damage.h"
#include "harness/campaign/folder.h"
#include "harness/cli/cli.h"
#include "harness/import/cover.h"
#include "harness/import/tally.h"
#include "oracles/check/check.h"
#include "support/error.h"
#include "support/pool.h"

// A worker arms its own copy of LLVM, which pays only over many cases.
enum { BATCH_SIZE = 1024 };

// Each case that reaches a block pays for a trap. So many are choice enough to cover it.
enum { CASES_FOR_A_BLOCK = 12 };

struct packing {
    tally *counts;
    GPtrArray *cases; // A pack of them all.
    unsigned batch_size;
    cover *problem;
    bool incomplete; // Some input is damaged or unreadable.
    GError *error;
};

static bool gather(const char *name, const import_result *result, unsigned index, unsigned count,
                   void *context) {
    struct packing *packing = context;
    tally_input(packing->counts, name, result);
    packing->incomplete |= import_was_unreadable(result);
    for (unsigned i = 0; i < result->runnable; i++) {
        const struct imported_case *made = result->cases->pdata[i];
        guint64 hash = tally_case(packing->counts, made->source);
        g_autofree char *file = case_file_name(name, made->function, hash);
        if (hash)
            pack_add(packing->cases, file, made->source);
    }
    tally_progress(packing->counts, "read", index + 1, count);
    return true;
}

static unsigned batch_end(const struct packing *packing, unsigned batch) {
    return MIN((batch + 1) * packing->batch_size, packing->cases->len);
}

static GArray *blocks_of(const struct pack_entry *entry, coverage *probes) {
    struct check_options options = check_defaults();
    options.refines = false;
    check_result_free(check_source(entry->name, entry->source, &options));
    return coverage_take(probes);
}

static void rearm_rare_blocks(coverage *probes, const GArray *blocks, uint8_t *cases_by_block) {
    for (unsigned i = 0; i < blocks->len; i++) {
        const uint32_t block = g_array_index(blocks, uint32_t, i);
        if (++cases_by_block[block] < CASES_FOR_A_BLOCK)
            coverage_set_armed(probes, block, true);
    }
}

// Replies, for each case, with a count and that many blocks. Most blocks are common to all cases
// and each costs a trap, so those of the very first case count for it alone, which keeps it.
static void measure_batch(void *context, unsigned batch, GString *reply) {
    const struct packing *packing = context;
    g_autoptr(GError) error = NULL;
    coverage *probes = coverage_start(&error);
    if (!probes)
        cli_usage_error("%s", error->message);
    check_keep_child();
    g_autofree uint8_t *cases_by_block = g_malloc0(coverage_block_count(probes));
    g_autoptr(GArray) common = blocks_of(packing->cases->pdata[0], probes);
    for (unsigned i = batch * packing->batch_size; i < batch_end(packing, batch); i++) {
        g_autoptr(GArray) blocks =
            i ? blocks_of(packing->cases->pdata[i], probes) : g_array_ref(common);
        if (i)
            rearm_rare_blocks(probes, blocks, cases_by_block);
        g_string_append_len(reply, (const char *)&blocks->len, sizeof(uint32_t));
        g_string_append_len(reply, blocks->data, blocks->len * sizeof(uint32_t));
    }
    check_release_child();
}

static bool take_batch(void *context, unsigned batch, const struct child_result *child) {
    struct packing *packing = context;
    if (!child->finished)
        return fail_with(&packing->error, "cannot measure coverage: %s",
                         g_strchomp(child->diagnostics->str));
    const uint32_t *words = (const uint32_t *)child->reply->str;
    for (unsigned i = batch * packing->batch_size; i < batch_end(packing, batch); i++) {
        const struct pack_entry *entry = packing->cases->pdata[i];
        cover_add(packing->problem, words + 1, words[0], g_bytes_get_size(entry->source));
        words += 1 + words[0];
    }
    tally_progress(packing->counts, "measured", batch_end(packing, batch), packing->cases->len);
    return true;
}

// A campaign stands for its corpus, and not for its findings.
static GStrv inputs_of(GStrv paths, bool *damaged) {
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    for (char **path = paths; *path; path++) {
        if (!g_str_equal(*path, "-") && !g_file_test(*path, G_FILE_TEST_EXISTS))
            cli_usage_error("%s: no such file or folder", *path);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) description =
            check_campaign_formats(*path, &error) && folder_is_campaign(*path)
                ? folder_describe(*path, &error)
                : NULL;
        if (error)
            cli_usage_error("%s", error->message);
        *damaged |= description && campaign_report_damage(*path);
        g_autoptr(GPtrArray) corpus = description ? corpus_files(*path) : NULL;
        for (unsigned i = 0; corpus && i < corpus->len; i++)
            g_strv_builder_add(inputs, corpus->pdata[i]);
        if (!corpus)
            g_strv_builder_add(inputs, *path);
    }
    return g_strv_builder_end(inputs);
}

static GPtrArray *minimize(struct packing *packing, unsigned jobs) {
    unsigned count = packing->cases->len;
    packing->batch_size = MIN(BATCH_SIZE, (count + jobs - 1) / jobs);
    check_warm_up();
    pool_run((count + packing->batch_size - 1) / packing->batch_size, jobs, 0, measure_batch,
             take_batch, packing);
    if (packing->error)
        cli_usage_error("%s", packing->error->message);
    g_autoptr(GArray) chosen = cover_solve(packing->problem);
    GPtrArray *pack = pack_new();
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct pack_entry *entry = packing->cases->pdata[g_array_index(chosen, unsigned, i)];
        pack_add(pack, entry->name, entry->source);
    }
    return pack;
}

int command_pack(int argc, char **argv) {
    g_autofree char *output = NULL, *jobs = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the pack here", "FILE.tar.gz"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Cases at a time (default: every core)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "PATH...",
        .takes_source_code = true,
        .description = "Writes the fewest cases it can find that keep the coverage of campaigns,\n"
                       "folders of cases or other packs, as one file for `fuzz --seeds`.\n\n"
                       "  diverge pack campaign -o corpus.tar.gz",
        .options = options,
        .min_operands = 1,
        .max_operands = G_MAXUINT,
    };
    g_auto(GStrv) paths = cli_parse(&line, argc, argv);
    if (!output)
        cli_usage_error("say where the pack goes with -o FILE.tar.gz");
    unsigned parallel = cli_jobs(jobs);
    bool damaged = false;
    g_auto(GStrv) inputs = inputs_of(paths, &damaged);
    g_autoptr(tally) counts = tally_new();
    g_autoptr(GPtrArray) cases = pack_new();
    g_autoptr(cover) problem = cover_new();
    struct packing packing = {
        .counts = counts, .cases = cases, .problem = problem, .incomplete = damaged};
    import_tree((const char *const *)inputs, IMPORT_TO_SEED, parallel, gather, &packing);
    tally_print_reasons(counts, stdout);
    if (!cases->len)
        cli_usage_error("found no case to pack");
    if (packing.incomplete && g_file_test(output, G_FILE_TEST_IS_REGULAR))
        cli_usage_error("some input is damaged or unreadable, so %s was left as it is", output);

    g_autoptr(GPtrArray) pack = minimize(&packing, parallel);
    if (!pack_write(output, pack, &packing.error))
        cli_usage_error("%s", packing.error->message);
    printf("Cases written to %s: %u of %u, which reach all %u blocks\n", output, pack->len,
           cases->len, cover_block_count(problem));
    if (packing.incomplete)
        cli_usage_error("%s lacks the input that is damaged or unreadable", output);
    return EXIT_FINE;
}
