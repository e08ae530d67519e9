#include "harness/campaign/damage.h"
#include "harness/campaign/overview.h"
#include "harness/campaign/summary.h"
#include "harness/cli/cli.h"

#include <stdio.h>

int command_status(int argc, char **argv) {
    gboolean as_json = false, detailed = false, all = false;
    g_autofree char *reach = NULL;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print one JSON object", NULL},
        {"details", 0, 0, G_OPTION_ARG_NONE, &detailed,
         "Add coverage by component, yield by mutator and, in JSON, the history", NULL},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every bucket, with its count and its file",
         NULL},
        REACH_OPTION(reach),
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "DIR",
        .description = "Shows the state and the findings of a running or finished campaign.\n"
                       "Exits 2 if a part of it is damaged, after showing the rest.\n\n"
                       "  diverge status campaign --json",
        .options = entries,
        .min_operands = 1,
        .max_operands = 1,
        .needs_no_llvm = true,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const enum reach narrowest = cli_reach(reach);
    g_autoptr(GError) error = NULL;
    g_autoptr(campaign_state) summary =
        campaign_summary(operands[0], detailed ? SUMMARY_DETAILED : SUMMARY_BRIEF, &error);
    if (!summary)
        cli_usage_error("%s", error->message);
    campaign_keep_reach(summary, narrowest, false);
    if (as_json) {
        json_dumpf(summary->json, stdout, JSON_REAL_PRECISION(9));
        putchar('\n');
    } else {
        print_overview(operands[0], summary, all ? LIST_FULLY : reach ? LIST_LINES : LIST_FOLDED);
    }
    return campaign_report_damage(operands[0]) ? EXIT_USAGE : EXIT_FINE;
}
