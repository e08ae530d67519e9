#include "harness/campaign/summary.h"
#include "harness/cli/cli.h"
#include "harness/report/known.h"
#include "harness/triage/buckets.h"

#include <stdio.h>

// So that one stubborn finding does not use up the time. It stays pending.
enum { CPU_SECONDS_A_FINDING = 60 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(G_GNUC_UNUSED int signal_number) {
    interrupted = true;
}

static void print_counts(const char *campaign, unsigned reduced) {
    g_autoptr(json_t) buckets = buckets_list(campaign);
    printf("%u findings reduced; %zu buckets, %u of them not yet reduced\n", reduced,
           json_array_size(buckets), count_standing(buckets, NULL, STANDING_UNREDUCED));
    fflush(stdout);
}

int command_triage(int argc, char **argv) {
    g_autofree char *time = NULL, *jobs = NULL;
    gboolean all = false;
    const GOptionEntry entries[] = {
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &time, "Stop after this long", "90s|10m|8h"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Cores to use (default: all)", "N"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Also those that a bucket seems to explain", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "DIR",
        .description =
            "Reduces and buckets the findings that a campaign had no time for. Give it the\n"
            "campaign's LLVM. Nothing is lost if it is interrupted.\n\n"
            "  diverge triage campaign --time 10m",
        .options = entries,
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const char *campaign = operands[0];
    const double budget = time ? (double)cli_seconds("--time", time) : G_MAXINT;
    struct reduce_options options = reduce_defaults();
    options.jobs = cli_jobs(jobs);
    options.cpu_seconds = CPU_SECONDS_A_FINDING;
    options.interrupted = &interrupted;

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) summary = campaign_summary(campaign, SUMMARY_BRIEF, &error);
    if (!summary)
        cli_usage_error("%s", error->message);
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    check_warm_up();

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
    return EXIT_FINE;
}
