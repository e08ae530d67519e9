#include "harness/campaign/summary.h"
#include "harness/cli/cli.h"
#include "harness/report/digest.h"
#include "harness/report/known.h"
#include "harness/report/page.h"
#include "harness/report/summary_access.h"

#include <stdio.h>

// Each line is fit to paste into the list.
static unsigned print_unlisted(const json_t *buckets, GHashTable *known, const char *list) {
    const unsigned count = count_standing(buckets, known, STANDING_NEW);
    printf("Buckets that are not in %s: %u\n", list, count);
    size_t i;
    const json_t *bucket;
    json_array_foreach(buckets, i, bucket) {
        if (bucket_standing(bucket, known) == STANDING_NEW)
            printf("%s  # %s\n", entry_text(bucket, "id"), entry_text(bucket, "title"));
    }
    return count;
}

int command_report(int argc, char **argv) {
    g_autofree char *page = NULL, *list = NULL, *xml = NULL, *markdown = NULL, *reproducers = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &page, "Write the page here", "FILE.html"},
        {"known", 0, 0, G_OPTION_ARG_FILENAME, &list, "The ids of known buckets, one a line",
         "FILE"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &xml, "Write the buckets as JUnit XML", "FILE"},
        {"markdown", 0, 0, G_OPTION_ARG_FILENAME, &markdown, "Write a Markdown summary", "FILE"},
        {"reproducers", 0, 0, G_OPTION_ARG_FILENAME, &reproducers,
         "Copy the reproducers of buckets that are not known", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "DIR",
        .description = "Writes one self-contained HTML page about a running or finished campaign.\n"
                       "With --known, exits 1 if a reduced bucket is not in that list.\n\n"
                       "  diverge report campaign -o campaign.html",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
        .needs_no_llvm = true,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const char *campaign = operands[0];
    if (!page && !list && !xml && !markdown && !reproducers)
        cli_usage_error("say where the page goes with -o FILE.html");

    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) known = list ? known_read(list, &error) : NULL;
    g_autoptr(json_t) summary = error ? NULL : campaign_summary(campaign, SUMMARY_DETAILED, &error);
    if (!summary || (page && !write_page(campaign, summary, page, &error)) ||
        (xml && !write_findings_junit(summary, known, xml, &error)) ||
        (markdown && !write_findings_markdown(summary, known, markdown, &error)) ||
        (reproducers && !copy_reproducers(campaign, summary, known, reproducers, &error)))
        cli_usage_error("%s", error->message);
    return known && print_unlisted(json_object_get(summary, "findings"), known, list) ? EXIT_FINDING
                                                                                      : EXIT_FINE;
}
