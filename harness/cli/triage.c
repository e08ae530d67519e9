#include "harness/baseline/baseline.h"
#include "harness/campaign/damage.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/overview.h"
#include "harness/campaign/own_llvm.h"
#include "harness/cli/cli.h"
#include "harness/triage/cure/probe.h"
#include "harness/triage/store/buckets.h"
#include "ir/libllvm/library.h"
#include "support/error.h"

#include <stdio.h>

// So that one stubborn finding does not use up the time. It stays pending.
enum { CPU_SECONDS_A_FINDING = 60 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(G_GNUC_UNUSED int signal_number) {
    interrupted = true;
}

static void print_counts(const char *campaign, unsigned reduced) {
    g_autoptr(GPtrArray) buckets = buckets_list(campaign);
    unsigned unreduced = 0;
    for (unsigned i = 0; i < buckets->len; i++)
        unreduced += ((const bucket *)buckets->pdata[i])->pending;
    printf("%u findings reduced; %u buckets, %u of them not yet reduced", reduced, buckets->len,
           unreduced);
    g_autofree char *novelties = format_buckets(buckets, true);
    printf(baseline_library() ? "; %s\n" : "\n", novelties);
    fflush(stdout);
}

static void open_campaign(const char *campaign, const llvm_choice *llvm, const char *baseline) {
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) description = folder_describe(campaign, &error);
    if (!description)
        cli_usage_error("%s", error->message);
    // Filing a finding could overwrite what is left of a damaged one.
    if (campaign_report_damaged_findings(campaign)) {
        print_counts(campaign, 0);
        exit(EXIT_USAGE);
    }
    if (!campaign_load_llvm(campaign, llvm, &error) ||
        !campaign_name_builds(campaign, description, NULL, &error) ||
        !campaign_choose_baseline(campaign, baseline, &error))
        cli_usage_error("%s", error->message);
    describe_baseline(description);
    if (baseline_library() && !folder_set_description(campaign, description, &error))
        cli_usage_error("%s", error->message);
    if (is_another_llvm(description, NULL))
        complain(
            "note: %s is another LLVM build than the campaign's, so a finding that does not fail "
            "on it stays pending",
            llvm_loaded()->path);
}

int command_triage(int argc, char **argv) {
    g_autofree char *time = NULL, *jobs = NULL, *baseline = NULL;
    g_auto(llvm_choice) llvm = {0};
    gboolean all = false;
    const GOptionEntry entries[] = {
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &time, "Stop after this long", "90s|10m|1h30m"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Cores to use (default: all)", "N"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all,
         "Also those that a bucket seems to explain, or that the baseline has too", NULL},
        BASELINE_OPTION(baseline),
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "DIR",
        .description =
            "Reduces and buckets the findings that a campaign had no time for. It uses the\n"
            "campaign's LLVM, unless --llvm names another. Nothing is lost then, or if it is\n"
            "interrupted. --baseline replaces the campaign's. Exits 2 if a part of the campaign "
            "is\n"
            "damaged.\n\n"
            "  diverge triage campaign --time 10m",
        .options = entries,
        .min_operands = 1,
        .max_operands = 1,
        .llvm_choice = &llvm,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const char *campaign = operands[0];
    const double budget = time ? (double)cli_seconds("--time", time) : G_MAXINT;
    const unsigned parallel = cli_jobs(jobs);
    open_campaign(campaign, &llvm, baseline);
    struct reduce_options options = reduce_defaults();
    options.check.inputs = SUSPECT_INPUTS;
    options.jobs = parallel;
    options.cpu_seconds = CPU_SECONDS_A_FINDING;
    options.interrupted = &interrupted;
    options.reduces_old = all;

    g_autoptr(GError) error = NULL;
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    probe_keep_child();
    if (!buckets_reask(campaign, REASK_FOR_BASELINE, &interrupted, &error))
        cli_usage_error("%s", error->message);

    unsigned reduced = 0;
    g_autoptr(GTimer) timer = g_timer_new();
    while (!interrupted && (options.wall_seconds = budget - g_timer_elapsed(timer, NULL)) > 0) {
        const enum triage_step step = buckets_triage_next(campaign, &options, !all, &error);
        if (step == TRIAGE_FAILED)
            cli_usage_error("%s", error->message);
        if (step == TRIAGE_IDLE)
            break;
        if (++reduced % 10 == 0)
            print_counts(campaign, reduced);
    }
    if (reduced == 0 || reduced % 10)
        print_counts(campaign, reduced);
    const unsigned left = buckets_left_to_other_builds(campaign);
    if (left)
        printf("%u stayed pending: found on another LLVM build, and not failing in the same "
               "way on this one. Name that build with --llvm.\n",
               left);
    return campaign_report_damage(campaign) ? EXIT_USAGE : EXIT_FINE;
}
