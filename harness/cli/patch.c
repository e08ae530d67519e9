#include "harness/baseline/baseline.h"
#include "harness/campaign/damage.h"
#include "harness/campaign/driver/driver.h"
#include "harness/campaign/folder.h"
#include "harness/cli/cli.h"
#include "harness/patch/answer.h"
#include "harness/triage/store/buckets.h"
#include "oracles/check/check.h"
#include "support/error.h"

enum { DEFAULT_SECONDS = 60, TRIAGE_PERCENT = 50, LAST_TRIAGE_SECONDS = 10 };

static const char description[] =
    "Looks for what a change to LLVM has broken. It checks the TESTs, which are files or folders,\n"
    "under their RUN lines, and then fuzzes around them, aiming at the code in which the two\n"
    "builds differ. Without tests it uses its own seeds. It reports only what the baseline gets\n"
    "right. DIR is a campaign folder.\n\n"
    "Exits 1 for such a finding, 0 for none, 3 if the change was never reached, and 2 on an\n"
    "error.\n\n"
    "  diverge patch -o out --llvm build --baseline build-main --since origin/main\n"
    "  diverge patch -o out --llvm 22 --baseline 22 --load-pass-plugin ./Mine.so --passes mine";

struct patch {
    struct patch_run run;
    code_change *change;
    gint64 started_at;
    enum patch_outcome outcome;
    GError *error;
};

static bool aim_at_change(void *context, struct shared_state *shared, const coverage *probes,
                          GError **error) {
    struct patch *patch = context;
    const code_change *change = patch->change =
        change_find(probes, baseline_library()->path, error);
    if (!change)
        return false;
    memcpy(shared_weights(shared), change->weights, shared->block_count);
    shared->aim.is_set = true;
    shared->aim.only_checks = change_is_empty(change);
    shared->aim.has_tests = patch->run.tests->tests->len || shared->aim.only_checks;
    shared->aim.is_wide = change->wide;
    shared->aim.can_watch = !change->wide && !change->tables->len;
    return true;
}

// What was found late is still reduced, unless the user has said to stop.
static void finish_triage(const struct shared_state *shared, GError **error) {
    struct reduce_options options = reduce_defaults();
    options.jobs = shared->jobs;
    options.cpu_seconds = LAST_TRIAGE_SECONDS;
    const gint64 deadline = g_get_monotonic_time() + LAST_TRIAGE_SECONDS * G_TIME_SPAN_SECOND;
    while (g_get_monotonic_time() < deadline &&
           buckets_triage_next(shared->folder, &options, true, error) == TRIAGE_WORKED)
        continue;
}

static void update_run(struct patch *patch, const struct shared_state *shared,
                       const struct tally *counts) {
    patch->run.change = patch->change;
    patch->run.reached = (const uint8_t *)shared->bitmaps;
    patch->run.counts = counts;
    patch->run.ran_out_of_cases = shared->aim.idle_jobs >= shared->jobs;
    patch->run.seconds = (double)(g_get_monotonic_time() - patch->started_at) / G_USEC_PER_SEC;
}

static char *progress(void *context, const struct shared_state *shared,
                      const struct tally *counts) {
    struct patch *patch = context;
    update_run(patch, shared, counts);
    return patch_progress(&patch->run);
}

static void answer(void *context, const struct shared_state *shared, const struct tally *counts) {
    struct patch *patch = context;
    update_run(patch, shared, counts);
    if (shared->aim.idle_jobs || shared->closing)
        finish_triage(shared, &patch->error);
    if (!patch->error)
        patch_answer(&patch->run, &patch->outcome, &patch->error);
}

static void run_campaign(struct campaign_options options, struct patch *patch) {
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = g_dir_make_tmp("diverge-XXXXXX", &error);
    g_auto(GStrv) seeds = scratch ? patch_tests_as_seeds(patch->run.tests, scratch, &error) : NULL;
    options.seeds = seeds && *seeds ? seeds : NULL;
    options.aim = &(struct campaign_aim){aim_at_change, progress, answer, patch};
    unsigned new_buckets;
    const bool ran = seeds && campaign_run(&options, &new_buckets, &error);
    if (scratch)
        remove_tree(scratch);
    if (!ran || patch->error)
        cli_usage_error("%s", (ran ? patch->error : error)->message);
}

int command_patch(int argc, char **argv) {
    struct patch patch = {.started_at = g_get_monotonic_time()};
    g_autofree char *folder = NULL, *baseline = NULL, *time = NULL, *jobs = NULL, *seed = NULL;
    g_autofree char *passes = NULL, *since = NULL;
    gboolean fail_fast = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder for the findings", "DIR"},
        BASELINE_OPTION(baseline),
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &since,
         "Add the tests that have changed in this checkout since REV", "REV"},
        {"passes", 0, 0, G_OPTION_ARG_FILENAME, &passes,
         "The pipeline, in place of the RUN lines' own", "P"},
        {"time", 't', 0, G_OPTION_ARG_FILENAME, &time, "How long to look (default: 1m)", "TIME"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Fuzzers to run (default: one a core)", "N"},
        {"fail-fast", 0, 0, G_OPTION_ARG_NONE, &fail_fast, "Stop once the first finding is reduced",
         NULL},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seed the random choices", "N"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {"-o DIR --llvm NEW --baseline OLD [TEST...]", description,
                                      entries, .max_operands = G_MAXUINT,
                                      .takes_source_code = true};
    g_auto(GStrv) paths = cli_parse(&line, argc, argv);
    if (!folder || !baseline)
        cli_usage_error("patch needs %s", folder ? "the LLVM without the change: --baseline OLD"
                                                 : "a folder: -o DIR");
    g_autofree char *pipeline = cli_passes(passes);
    const struct campaign_options options = {
        .folder = folder,
        .seconds = time ? cli_seconds("--time", time) : DEFAULT_SECONDS,
        .jobs = cli_jobs(jobs),
        .passes = pipeline,
        .feedback = true,
        .only_new = true,
        .fail_fast = fail_fast,
        .triage_percent = TRIAGE_PERCENT,
        .seed = seed ? cli_number("--seed", seed, 0, G_MAXUINT64) : g_random_int(),
    };
    g_autoptr(GError) error = NULL;
    if (!check_campaign_formats(folder, &error) || !baseline_choose(baseline, &error))
        cli_usage_error("%s", error->message);
    if (folder_is_campaign(folder) && campaign_report_damage(folder))
        cli_usage_error("%s was not used, and nothing in it was changed", folder);
    g_autoptr(patch_tests) tests = patch_tests_find(paths, since, passes != NULL, &error);
    if (!tests)
        cli_usage_error("%s", error->message);

    patch.run = (struct patch_run){folder, .tests = tests};
    run_campaign(options, &patch);
    change_free(patch.change);
    if (campaign_report_damage(folder))
        return EXIT_USAGE;
    return patch.outcome == PATCH_BREAKS_SOMETHING ? EXIT_FINDING
           : patch.outcome == PATCH_NOT_TESTED     ? EXIT_INCONCLUSIVE
                                                   : EXIT_FINE;
}
