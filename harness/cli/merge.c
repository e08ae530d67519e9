#include "harness/campaign/merge.h"
#include "harness/campaign/damage.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/overview.h"
#include "harness/campaign/summary.h"
#include "harness/cli/cli.h"

int command_merge(int argc, char **argv) {
    g_autofree char *folder = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
         "A new folder, or a campaign that is not running", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "DIR...",
        .description = "Joins campaigns into one corpus and one set of buckets, in a folder that\n"
                       "'diverge fuzz' can resume. The campaigns themselves are only read.\n\n"
                       "  diverge merge shard-1 shard-2 -o campaign",
        .options = entries,
        .min_operands = 1,
        .max_operands = G_MAXUINT,
        .needs_no_llvm = true,
    };
    g_auto(GStrv) sources = cli_parse(&line, argc, argv);
    if (!folder)
        cli_usage_error("merge needs a folder: -o DIR");
    g_autoptr(GError) error = NULL;
    g_autoptr(campaign_state) summary = NULL;
    if (!check_campaign_formats(folder, &error))
        cli_usage_error("%s", error->message);
    if (folder_is_campaign(folder) && campaign_report_damage(folder))
        cli_usage_error("nothing was merged into %s, as it is damaged", folder);
    if (!campaigns_merge(folder, (const char *const *)sources, &error) ||
        !(summary = campaign_summary(folder, SUMMARY_BRIEF, &error)))
        cli_usage_error("%s", error->message);
    json_object_set_new(summary->json, "running", json_false()); // The lock is our own.
    print_overview(folder, summary, LIST_FOLDED);
    bool damaged = false;
    for (GStrv source = sources; *source; source++)
        damaged |= campaign_report_damage(*source);
    if (damaged)
        cli_usage_error("what is damaged was left out of %s", folder);
    return EXIT_FINE;
}
