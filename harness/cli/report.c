#include "harness/campaign/damage.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/overview.h"
#include "harness/campaign/own_llvm.h"
#include "harness/campaign/summary.h"
#include "harness/cli/cli.h"
#include "harness/report/digest.h"
#include "harness/report/known.h"
#include "harness/report/known_causes.h"
#include "harness/report/page.h"
#include "harness/triage/store/buckets.h"
#include "ir/case/directives.h"

#include <stdio.h>

// Each line is fit to paste into a list of ids.
static unsigned print_unknown(const GPtrArray *buckets, GHashTable *known, GStrv sources) {
    const unsigned unreduced = count_standing(buckets, known, STANDING_UNREDUCED);
    const unsigned count = count_standing(buckets, known, STANDING_NEW) + unreduced;
    g_autofree char *names = g_strjoinv(" or ", sources);
    printf("Buckets that are not in %s: %u\n", names, count);
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *listed = buckets->pdata[i];
        if (!standing_fails_job(bucket_standing(listed, known)))
            continue;
        g_autofree char *title = bucket_title(listed), *nearest = one_line(listed->nearest_known);
        printf("%s  # %s\n", listed->entry.id, title);
        if (*nearest)
            printf("              # nearest known: %s\n", nearest);
    }
    if (unreduced)
        printf(
            "# %u of them %s not reduced yet, and may prove to be known: run `diverge triage`.\n",
            unreduced, unreduced == 1 ? "is" : "are");
    if (count > unreduced)
        puts("# To make one known: diverge regress --add CAMPAIGN/findings/ID FOLDER");
    const unsigned fixed = count_standing(buckets, known, STANDING_FIXED);
    if (fixed)
        printf("# Found on another build, and right on this one: %u\n", fixed);
    return count;
}

static void refuse_to_overwrite(GStrv sources, const char *output) {
    for (GStrv each = sources; output && each && *each; each++) {
        if (g_file_test(*each, G_FILE_TEST_IS_REGULAR) && is_same_file(*each, output))
            cli_usage_error("%s is the list of known buckets, and would be overwritten", output);
    }
}

static void print_new(const campaign_state *summary) {
    g_autofree char *findings = format_buckets(summary->buckets, true);
    printf("Against %s: %s\n", summary->baseline, findings);
    for (unsigned i = 0; i < count_new(summary->buckets); i++) {
        const bucket *listed = summary->buckets->pdata[i];
        g_autofree char *title = bucket_title(listed);
        printf("  %s  %s\n", listed->entry.id, title);
    }
}

// Only a baseline that is named takes an LLVM.
static campaign_state *summarize(const char *campaign, const llvm_choice *llvm,
                                 const char *baseline, GError **error) {
    if (!baseline || !folder_is_campaign(campaign))
        return campaign_summary(campaign, SUMMARY_DETAILED, error);
    cli_baseline(baseline);
    return campaign_load_llvm(campaign, llvm, error)
               ? campaign_summary_on_baseline(campaign, SUMMARY_DETAILED, error)
               : NULL;
}

int command_report(int argc, char **argv) {
    g_autofree char *page = NULL, *xml = NULL, *markdown = NULL, *reproducers = NULL;
    g_autofree char *baseline = NULL, *reach = NULL;
    g_auto(GStrv) list = NULL;
    g_auto(llvm_choice) llvm = {0};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &page, "Write the page here", "FILE.html"},
        {"known", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &list,
         "The known bugs: a folder of reproducers, or a list of ids; may be repeated", "PATH"},
        {"junit", 0, 0, G_OPTION_ARG_FILENAME, &xml, "Write the buckets as JUnit XML", "FILE"},
        {"markdown", 0, 0, G_OPTION_ARG_FILENAME, &markdown, "Write a Markdown summary", "FILE"},
        {"reproducers", 0, 0, G_OPTION_ARG_FILENAME, &reproducers,
         "Copy the reproducers of buckets that are not known", "DIR"},
        BASELINE_OPTION(baseline),
        REACH_OPTION(reach),
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "DIR",
        .description =
            "Writes one self-contained HTML page about a running or finished campaign.\n"
            "With --known, exits 1 if a finding has another cause than the known bugs that still\n"
            "fail on the campaign's LLVM; with a baseline, only if that gets it right. --baseline\n"
            "checks the findings on that LLVM now, and changes nothing in the campaign.\n"
            "Exits 2 if a part of the campaign is damaged.\n\n"
            "  diverge report campaign -o campaign.html",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
        .llvm_choice = &llvm,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    const char *campaign = operands[0];
    const enum reach narrowest = cli_reach(reach);
    if (!page && !list && !xml && !markdown && !reproducers && !baseline)
        cli_usage_error("say where the page goes with -o FILE.html");

    const char *const outputs[] = {page, xml, markdown};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        refuse_to_overwrite(list, outputs[i]);

    g_autoptr(GError) error = NULL;
    g_autoptr(known_bugs) bugs = list ? known_bugs_read(list, &error) : NULL;
    g_autoptr(campaign_state) summary = error ? NULL : summarize(campaign, &llvm, baseline, &error);
    if (!summary)
        cli_usage_error("%s", error->message);
    campaign_keep_reach(summary, narrowest, true);
    if (bugs && !recognise_known(bugs, campaign, summary->buckets, &llvm, &error))
        cli_usage_error("%s", error->message);
    g_autofree char *left_out = left_out_text(summary);
    if (*left_out)
        puts(left_out);
    GHashTable *known = bugs ? bugs->ids : NULL;
    const GPtrArray *buckets = summary->buckets;
    if (baseline)
        print_new(summary);
    const bool unlisted = known && print_unknown(buckets, known, list);
    const bool damaged = campaign_report_damage(campaign);
    if ((page && !write_page(campaign, summary, page, &error)) ||
        (xml && !write_findings_junit(summary, known, xml, &error)) ||
        (markdown && !write_findings_markdown(summary, known, markdown, &error)) ||
        (reproducers && !copy_reproducers(campaign, summary, known, reproducers, &error)))
        cli_usage_error("%s", error->message);
    return damaged ? EXIT_USAGE : unlisted ? EXIT_FINDING : EXIT_FINE;
}
