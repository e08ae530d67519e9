#include "harness/patch/answer.h"

#include "harness/baseline/baseline.h"
#include "harness/campaign/overview.h"
#include "harness/patch/culprits.h"
#include "harness/patch/findings.h"
#include "ir/case/directives.h"

#include <stdio.h>

enum { FUNCTIONS_LISTED = 12, NOTES_LISTED = 10 };

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void append_count(GString *out, const char *before, uint64_t count, const char *noun) {
    g_autofree char *number = format_count(count);
    g_string_append_printf(out, "%s%s %s%s", before, number, noun, plural(count));
}

static void append_effort(GString *out, const struct patch_run *run) {
    const _Atomic uint64_t *counters = run->counts->counters;
    const uint64_t seeds = counters[COUNTER_LANE_SEEDS_CHECKED];
    g_autofree char *time = format_duration(run->seconds);
    g_string_append_printf(out, "Tried in %s: ", time);
    if (run->tests->tests->len) {
        append_count(out, "", seeds, "function");
        append_count(out, " from ", run->tests->tests->len, "test");
    } else {
        append_count(out, "", counters[COUNTER_EXECS] - counters[COUNTER_LANE_CASES], "program");
    }
    append_count(out, ", and ", counters[COUNTER_LANE_MUTANTS] - seeds, "mutant");
    append_count(out, ".\nThe two builds compiled ", counters[COUNTER_LANE_DIFFERING], "function");
    g_string_append(out, " differently");
    if (counters[COUNTER_LANE_COMPARED]) {
        append_count(out, ".\nInterpreted: ", counters[COUNTER_LANE_COMPARED], "function");
        append_count(out, " on ", counters[COUNTER_LANE_INPUTS], "input");
    }
    if (counters[COUNTER_COMPARED])
        append_count(out, ".\nRun as machine code: ", counters[COUNTER_COMPARED], "program");
    g_string_append(out, ".\n");
}

// A change that uses a container brings in its growth and rehashing, which nobody needs to test.
static bool is_container_code(const char *name) {
    return g_regex_match_simple("^(std::|__gnu_cxx::|llvm::(Small|Dense|Set|Map)\\w*::)", name,
                                G_REGEX_RAW, 0);
}

static void append_unreached(GString *out, const struct patch_run *run) {
    const GArray *functions = run->change->functions;
    unsigned listed = 0, unlisted = 0;
    for (unsigned i = 0; i < functions->len; i++) {
        const struct changed_function *function =
            &g_array_index(functions, struct changed_function, i);
        const struct change_reach reach = change_function_reach(function, run->reached);
        if (reach.blocks_reached == reach.blocks)
            continue;
        g_autofree char *name =
            listed < FUNCTIONS_LISTED ? change_function_name(run->change, function) : NULL;
        if (!name || is_container_code(name)) {
            unlisted++;
            continue;
        }
        g_string_append_printf(out, "%s  %s: ", listed++ ? "" : "Never reached:\n", name);
        if (reach.functions_entered)
            g_string_append_printf(out, "%u of %u changed block%s\n",
                                   reach.blocks - reach.blocks_reached, reach.blocks,
                                   plural(reach.blocks));
        else
            g_string_append(out, "never called\n");
    }
    if (listed && unlisted) {
        append_count(out, "  and parts of ", unlisted, "more function");
        g_string_append_c(out, '\n');
    }
}

static void append_change(GString *out, const struct patch_run *run) {
    const struct change_reach reach = change_reach(run->change, run->reached);
    if (change_is_empty(run->change))
        return;
    append_count(out, "The change: ", reach.functions, "function");
    if (run->change->tables->len)
        append_count(out, " and ", run->change->tables->len, "table");
    g_autofree char *reached = format_count(reach.blocks_reached);
    g_string_append_printf(out, ". Reached: %s", reached);
    append_count(out, " of ", reach.blocks, "changed block");
    g_string_append(out, ".\n");
}

static void append_notes(GString *out, const GPtrArray *notes) {
    for (unsigned i = 0; i < MIN(notes->len, NOTES_LISTED); i++) {
        g_autofree char *note = one_line(notes->pdata[i]);
        g_string_append_printf(out, "note: %s\n", note);
    }
    if (notes->len > NOTES_LISTED) {
        append_count(out, "and ", notes->len - NOTES_LISTED, "more note");
        g_string_append_c(out, '\n');
    }
}

char *patch_progress(const struct patch_run *run) {
    const _Atomic uint64_t *counters = run->counts->counters;
    const struct change_reach reach = change_reach(run->change, run->reached);
    g_autofree char *differing = format_count(counters[COUNTER_LANE_DIFFERING]);
    g_autofree char *reached = format_count(reach.blocks_reached);
    GString *line = g_string_new(NULL);
    append_count(line, "", counters[COUNTER_LANE_MUTANTS], "function");
    g_string_append_printf(line, " tried, %s compiled differently, %s", differing, reached);
    append_count(line, " of ", reach.blocks, "changed block");
    g_string_append(line, " reached");
    if (counters[COUNTER_NEW_FINDINGS])
        append_count(line, ", ", counters[COUNTER_NEW_FINDINGS], "new failure");
    return g_string_free(line, false);
}

// NULL where the change was tested.
static const char *why_not_tested(const struct patch_run *run) {
    const _Atomic uint64_t *counters = run->counts->counters;
    if (counters[COUNTER_LANE_DIFFERING])
        return counters[COUNTER_LANE_COMPARED] || counters[COUNTER_COMPARED]
                   ? NULL
                   : "The change was not tested: nothing that it altered could be run.";
    if (change_is_empty(run->change))
        return "The change was never reached: the two builds have the same code.";
    if (!counters[COUNTER_LANE_MUTANTS] && !counters[COUNTER_EXECS])
        return run->ran_out_of_cases
                   ? "The change was never reached: no function of the tests could be run."
                   : "The change was never reached: the time was up before anything ran.";
    if (change_is_data_only(run->change))
        return "The change was never reached: only tables differ, and no result did.";
    return change_reach(run->change, run->reached).blocks_reached
               ? NULL
               : "The change was never reached: none of the code that differs ran.";
}

// An indented block holds any text as it is.
static bool write_summary(const char *folder, const char *headline, const char *body,
                          GError **error) {
    g_autoptr(GString) block = g_string_new("\n");
    g_string_append(block, body);
    g_string_replace(block, "\r", " ", 0);
    g_string_replace(block, "\n", "\n    ", 0);
    g_autofree char *text =
        g_strdup_printf("### diverge patch\n\n**%s**\n%s\n", headline, g_strchomp(block->str));
    g_autofree char *path = g_build_filename(folder, "summary.md", NULL);
    return write_file(path, text, -1, error);
}

bool patch_answer(const struct patch_run *run, enum patch_outcome *outcome, GError **error) {
    g_autoptr(GString) body = g_string_new(NULL), headline = g_string_new(NULL);
    struct finding_counts found;
    if (!blame_change(run->folder, run->change, error) ||
        !describe_findings(run->folder, run->tests, body, &found, error))
        return false;
    const char *gap = found.undecided
                          ? "No verdict: something fails that the baseline could not judge."
                          : why_not_tested(run);
    *outcome = found.new ? PATCH_BREAKS_SOMETHING : gap ? PATCH_NOT_TESTED : PATCH_BREAKS_NOTHING;
    if (found.new) {
        append_count(headline, "The change breaks ", found.new, "case");
        g_string_append(headline, " that the baseline gets right.");
    } else {
        g_string_append(headline, gap ? gap : "Nothing was found that the baseline gets right.");
    }
    append_effort(body, run);
    append_change(body, run);
    if (!found.new)
        append_unreached(body, run);
    append_notes(body, run->tests->notes);
    printf("\n%s\n\n%s", headline->str, body->str);
    return write_summary(run->folder, headline->str, body->str, error);
}
