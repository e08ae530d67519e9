#include "harness/cli/lane.h"

#include "harness/baseline/baseline.h"
#include "harness/baseline/compiler.h"
#include "harness/cli/cli.h"
#include "harness/lane/lane.h"
#include "harness/patch/change/change.h"
#include "oracles/check/check.h"
#include "support/child.h"
#include "support/files.h"

#include <stdio.h>

enum { BURST_MICROSECONDS = 100000 };

static const char description[] =
    "Runs the fast lane alone on the functions of some IR files, or else on generated ones, and\n"
    "prints its counts as JSON. Exits with 1 if a check confirms a finding.\n\n"
    "  diverge internal lane --milliseconds 2000 -o found llvm/test/Transforms/InstCombine";

struct run {
    char *output;
    struct lane_counts counts;
    unsigned checked, findings, parents, blocks;
};

static void check_suspect(struct run *run, GBytes *source) {
    struct check_options options = check_defaults();
    options.inputs = SUSPECT_INPUTS;
    g_autoptr(check_result) result = check_source("case", source, &options);
    run->checked++;
    run->findings += verdict_is_finding(result->verdict);
    if (!run->output)
        return;
    g_autofree char *path =
        g_strdup_printf("%s/%s-%u.ll", run->output, verdict_name(result->verdict), run->checked);
    g_autoptr(GError) error = NULL;
    if (!write_bytes(path, source, &error))
        cli_usage_error("%s", error->message);
}

static void print_run(const struct run *run, double seconds) {
    g_autoptr(json_t) json =
        json_pack("{sf si si si si}", "cpu_seconds", seconds, "checked", run->checked, "findings",
                  run->findings, "parents", run->parents, "blocks", run->blocks);
#define X(name) json_object_set_new(json, #name, json_integer((json_int_t)run->counts.name));
    LANE_COUNTS(X)
#undef X
    json_dumpf(json, stdout, JSON_REAL_PRECISION(4));
    putchar('\n');
}

static void aim_at_change(struct lane_options *options, struct lane_aim *aim,
                          const char *baseline) {
    g_autoptr(GError) error = NULL;
    const code_change *change =
        baseline_choose(baseline, &error) ? change_find(options->probes, baseline, &error) : NULL;
    if (!change || (aim->baseline = baseline_compiler_start(&error)) < 0)
        cli_usage_error("%s", error->message);
    aim->weights = change->weights;
    aim->watched = differing_blocks(change->weights, coverage_block_count(options->probes));
    aim->only_checks = false;
    aim->is_wide = change->wide;
    options->aim = aim;
    options->keeps_passes = true;
}

static double seconds_used(const struct run *run) {
    return cpu_seconds_with_children() + (double)run->counts.baseline_microseconds / G_USEC_PER_SEC;
}

int command_lane(int argc, char **argv) {
    g_autofree char *output = NULL, *passes = NULL, *baseline = NULL;
    int milliseconds = 1000;
    gint64 seed = 1;
    gboolean is_bare = false, covers = false, fails_fast = false;
    const GOptionEntry entries[] = {
        {"milliseconds", 0, 0, G_OPTION_ARG_INT, &milliseconds, "Of CPU time (1000)", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write what fails there", "DIR"},
        {"passes", 0, 0, G_OPTION_ARG_FILENAME, &passes, "In place of the files' own", "P"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "For the random choices (1)", "N"},
        {"coverage", 0, 0, G_OPTION_ARG_NONE, &covers, "Keep mutants that reach new blocks", NULL},
        {"fail-fast", 0, 0, G_OPTION_ARG_NONE, &fails_fast, "Stop at the first finding", NULL},
        BASELINE_OPTION(baseline),
        {"bare", 0, 0, G_OPTION_ARG_NONE, &is_bare, "Only copy functions and run the passes", NULL},
        {0},
    };
    const struct command_line line = {"[PATH...]", description, entries, .max_operands = G_MAXUINT};
    g_auto(GStrv) paths = cli_parse(&line, argc, argv);
    struct lane_options options = {seed, .feedback = true, .passes = passes, .keeps_passes = true,
                                   .is_bare = is_bare};
    options.families = *paths ? 0 : ALL_FAMILIES;
    g_autoptr(GError) error = NULL;
    g_autoptr(lane) fast = lane_new(&options, &error);
    if (!fast || ((covers || baseline) && !(options.probes = coverage_start(&error))))
        cli_usage_error("%s", error->message);
    struct lane_aim aim;
    if (baseline)
        aim_at_change(&options, &aim, baseline);
    for (char **path = paths; *path; path++)
        lane_add_seeds(fast, *path, LINEAGE_USER);

    struct run run = {.output = output};
    const double start = seconds_used(&run);
    while (1000 * (seconds_used(&run) - start) < milliseconds && !(fails_fast && run.findings)) {
        if (lane_is_idle(fast))
            cli_usage_error("these files have no small function that diverge can run");
        g_autoptr(lane_result) result = lane_run(fast, BURST_MICROSECONDS);
        lane_counts_add(&run.counts, &result->counts);
        run.parents += result->parents->len;
        run.blocks += result->blocks->len;
        for (unsigned i = 0; i < result->suspects->len; i++)
            check_suspect(&run, g_array_index(result->suspects, struct suspect_case, i).source);
    }
    print_run(&run, seconds_used(&run) - start);
    return run.findings ? EXIT_FINDING : EXIT_FINE;
}
