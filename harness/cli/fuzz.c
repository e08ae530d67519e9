#include "harness/campaign/damage.h"
#include "harness/campaign/driver/driver.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/own_llvm.h"
#include "harness/cli/cli.h"
#include "harness/import/pack.h"
#include "support/error.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_TRIAGE_PERCENT = 20, LONGEST_NODE_NAME = 64 };

static const char description[] =
    "Runs a coverage-guided campaign in DIR, or resumes the one that is there. It can be stopped\n"
    "in any way at any time. Findings are reduced and sorted into buckets as it goes. A\n"
    "campaign resumes on its own LLVM and baseline, unless options name others. Findings that\n"
    "the baseline has too are listed, but not reduced.\n\n"
    "Exits 0 when it has run its time or is told to stop, whatever it found; 1 with --fail-on-new\n"
    "if it opened a bucket, or with a baseline if that gets a finding right; 2 if it cannot start\n"
    "or go on, or DIR is damaged.\n\n"
    "  diverge fuzz -o campaign --time 10m\n"
    "  diverge fuzz -o gc --family statepoint,eh --seeds my-compiler/output --llvm 19";

static void check_node_name(const char *name) {
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    if (name[length] || !g_ascii_isalnum(*name) || length > LONGEST_NODE_NAME)
        cli_usage_error("--node takes up to %d letters, digits, dots, dashes and underscores, "
                        "starting with a letter or digit, not '%s'",
                        LONGEST_NODE_NAME, name);
}

// A seed that is of no use is only skipped, but a whole folder or pack of them must not go missing.
static void check_seeds(GStrv paths) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) suspects = g_ptr_array_new_with_free_func(g_free);
    for (char **path = paths; path && *path; path++) {
        if (!check_campaign_formats(*path, &error))
            cli_usage_error("--seeds %s", error->message);
        collect_files(*path, pack_has_extension, suspects);
    }
    for (unsigned i = 0; i < suspects->len; i++) {
        const char *path = suspects->pdata[i];
        if (access(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? R_OK | X_OK : R_OK) != 0)
            cli_usage_error("--seeds %s: %s", path, g_strerror(errno));
        const bool named = g_strv_contains((const char *const *)paths, path);
        if (!named || !file_is_pack(path))
            continue;
        g_autoptr(GPtrArray) pack = pack_read(path, &error);
        if (!pack)
            cli_usage_error("--seeds %s", error->message);
    }
}

int command_fuzz(int argc, char **argv) {
    g_autofree char *folder = NULL, *time = NULL, *jobs = NULL, *seed = NULL, *triage = NULL;
    g_autofree char *node = NULL, *run_id = NULL, *baseline = NULL, *passes = NULL;
    g_auto(llvm_choice) llvm = {0};
    g_auto(GStrv) families = NULL, seeds = NULL;
    gboolean no_feedback = false, fail_on_new = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The campaign's folder", "DIR"},
        {"time", 't', 0, G_OPTION_ARG_FILENAME, &time,
         "How long to run: 90s, 10m, 1h30m (default: until stopped)", "TIME"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Fuzzers to run (default: one a core)", "N"},
        {"family", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &families,
         "arith, phi, eh, statepoint, vararg or abi (default: as last time, else all)", "F,..."},
        {"seeds", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &seeds,
         "More seeds: IR, C or C++ files, folders of them, or corpus packs", "PATH"},
        {"passes", 0, 0, G_OPTION_ARG_FILENAME, &passes,
         "Fuzz only this pipeline, written as for opt", "P"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seed the random choices", "N"},
        BASELINE_OPTION(baseline),
        {"fail-on-new", 0, 0, G_OPTION_ARG_NONE, &fail_on_new,
         "Exit 1 if this run opens a bucket; with a baseline, if any finding is new", NULL},
        {"triage", 0, 0, G_OPTION_ARG_FILENAME, &triage,
         "The share of CPU time for reducing findings (default: 20; 0 is none)", "PERCENT"},
        {"no-feedback", 0, 0, G_OPTION_ARG_NONE, &no_feedback,
         "Measure coverage, but do not let it guide", NULL},
        {"node", 0, 0, G_OPTION_ARG_FILENAME, &node,
         "Share DIR with other machines, each under its own name", "NAME"},
        {"run-id", 0, 0, G_OPTION_ARG_FILENAME, &run_id,
         "If the last run had this id, run only for what it left of --time", "ID"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {.operands = "-o DIR",
                                      .description = description,
                                      .options = entries,
                                      .takes_source_code = true,
                                      .llvm_choice = &llvm};
    g_strfreev(cli_parse(&line, argc, argv));
    if (!folder || !*folder)
        cli_usage_error("fuzz needs a folder: -o DIR");
    if (node)
        check_node_name(node);
    check_seeds(seeds);

    struct campaign_options options = {
        .folder = folder,
        .node = node,
        .run_id = run_id,
        .seconds = time ? cli_seconds("--time", time) : 0,
        .jobs = cli_jobs(jobs),
        .families = families ? cli_families(families) : 0,
        .seeds = seeds,
        .feedback = !no_feedback,
        .triage_percent = triage ? cli_number("--triage", triage, 0, 100) : DEFAULT_TRIAGE_PERCENT,
        .seed = seed ? cli_number("--seed", seed, 0, G_MAXUINT64) : g_random_int(),
    };
    g_autoptr(GError) error = NULL;
    unsigned new_buckets;
    if (!check_campaign_formats(folder, &error) || !campaign_load_llvm(folder, &llvm, &error) ||
        !campaign_choose_baseline(folder, baseline, &error))
        cli_usage_error("%s", error->message);
    g_autofree char *pipeline = cli_passes(passes);
    options.passes = pipeline;
    // A run would overwrite what is left of the damaged parts.
    if (folder_is_campaign(folder) && campaign_report_damage(folder))
        cli_usage_error("%s was not resumed, and nothing in it was changed", folder);
    if (!campaign_run(&options, &new_buckets, &error))
        cli_usage_error("%s", error->message);
    if (campaign_report_damage(folder))
        return EXIT_USAGE;
    if (!fail_on_new || new_buckets == 0)
        return EXIT_FINE;
    complain("%u new %s", new_buckets, new_buckets == 1 ? "bucket" : "buckets");
    return EXIT_FINDING;
}
