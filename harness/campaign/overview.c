#include "harness/campaign/overview.h"

#include "harness/triage/stock/commands.h"
#include "ir/case/directives.h"
#include "oracles/result/verdict.h"

#include <inttypes.h>
#include <stdio.h>

char *format_duration(double seconds) {
    unsigned whole = (unsigned)(seconds + 0.5), minutes = whole / 60, hours = minutes / 60;
    if (hours >= 24)
        return g_strdup_printf("%ud%02uh", hours / 24, hours % 24);
    if (hours > 0)
        return g_strdup_printf("%uh%02um", hours, minutes % 60);
    if (minutes > 0)
        return g_strdup_printf("%um%02us", minutes, whole % 60);
    return g_strdup_printf("%us", whole);
}

char *format_count(uint64_t count) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, count);
    for (gssize position = (gssize)text->len - 3; position > 0; position -= 3)
        g_string_insert_c(text, position, ',');
    return g_string_free(text, false);
}

char *format_lane(uint64_t mutants, uint64_t compared, double share) {
    g_autofree char *all = format_count(mutants), *some = format_count(compared);
    return g_strdup_printf("%s functions; %s changed and compared, in %.0f%% of the CPU time", all,
                           some, 100 * share);
}

char *format_buckets(const GPtrArray *buckets, bool has_baseline) {
    if (!has_baseline)
        return g_strdup_printf("%u %s", buckets->len, buckets->len == 1 ? "bucket" : "buckets");
    unsigned counts[NOVELTY_OLD + 1] = {0};
    for (unsigned i = 0; i < buckets->len; i++)
        counts[entry_novelty(&((const bucket *)buckets->pdata[i])->entry)]++;
    g_autofree char *fixed = g_strdup_printf(", %u fixed", counts[NOVELTY_FIXED]);
    return g_strdup_printf("%u new, %u undecided, %u that the baseline has too%s",
                           counts[NOVELTY_NEW], counts[NOVELTY_UNDECIDED] + counts[NOVELTY_UNASKED],
                           counts[NOVELTY_OLD], counts[NOVELTY_FIXED] ? fixed : "");
}

static double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

static double inconclusive_count(const json_t *summary) {
    double count = 0;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict_kind(verdict) == KIND_INCONCLUSIVE)
            count += number_at(json_object_get(summary, "verdicts"), verdict_name(verdict));
    return count;
}

static void print_figures(const char *folder, const char *version, const json_t *summary) {
    g_autofree char *elapsed = format_duration(number_at(summary, "elapsed_seconds"));
    g_autofree char *cpu = format_duration(number_at(summary, "cpu_seconds"));
    g_autofree char *execs = format_count(number_at(summary, "execs"));
    g_autofree char *compared = format_count(number_at(summary, "compared"));
    g_autofree char *blocks = format_count(number_at(summary, "blocks"));
    g_autofree char *queue = format_count(number_at(summary, "queue"));
    printf("%s: LLVM %s, %s\n", folder, *version ? version : "not yet chosen",
           json_is_true(json_object_get(summary, "running")) ? "running" : "not running");
    printf("  time      %s, using %s of CPU\n", elapsed, cpu);
    printf("  cases     %s (%.0f a second); %s compared, %.1f%% inconclusive\n", execs,
           number_at(summary, "execs_per_second"), compared,
           percent(inconclusive_count(summary), number_at(summary, "execs")));
    g_autofree char *functions =
        format_lane(number_at(summary, "lane_mutants"), number_at(summary, "lane_compared"),
                    percent(number_at(summary, "lane_microseconds") / G_USEC_PER_SEC,
                            number_at(summary, "cpu_seconds")) /
                        100);
    if (number_at(summary, "lane_mutants") > 0)
        printf("  lane      %s\n", functions);
    printf("  coverage  %s blocks of libLLVM; %s cases in the queue\n", blocks, queue);
    const double crashes = number_at(summary, "mutator_crashes");
    g_autofree char *crash_count = format_count(crashes);
    if (crashes > 0)
        printf("  mutators  %s %s while making a case: a fault in diverge, not a finding\n",
               crash_count, crashes == 1 ? "crash" : "crashes");
}

static void print_bucket(const char *folder, const bucket *listed) {
    const json_int_t times = entry_count(&listed->entry);
    g_autofree char *title = bucket_title(listed);
    g_autofree char *count = format_count(times);
    g_autofree char *path = g_build_filename(folder, listed->path, NULL);
    printf("\n%s  %s\n    seen %s %s%s%s: %s\n", listed->entry.id, title, count,
           times == 1 ? "time" : "times", listed->flaky ? ", flaky" : "",
           listed->pending ? ", not reduced yet" : "", path);
    g_autofree char *answer = answer_text(&listed->entry.smallest.baseline);
    if (entry_novelty(&listed->entry) != NOVELTY_UNASKED)
        printf("    %s\n", answer);
}

static void print_details(const json_t *summary) {
    const json_t *components = json_object_get(summary, "components");
    const json_t *mutators = json_object_get(summary, "mutators");
    printf("\n%-28s %10s %10s\n", "component", "reached", "blocks");
    for (size_t i = 0; i < json_array_size(components); i++) {
        const json_t *row = json_array_get(components, i);
        printf("%-28s %10.0f %10.0f\n", text_at(row, "name"), number_at(row, "reached"),
               number_at(row, "total"));
    }
    printf("\n%-28s %10s %13s %10s\n", "mutator", "tried", "new coverage", "findings");
    for (size_t i = 0; i < json_array_size(mutators); i++) {
        const json_t *row = json_array_get(mutators, i);
        printf("%-28s %10.0f %13.0f %10.0f\n", text_at(row, "name"), number_at(row, "tried"),
               number_at(row, "new_coverage"), number_at(row, "findings"));
    }
}

static void print_group(const char *folder, const GPtrArray *members, enum listing listing) {
    for (unsigned i = 0; i < members->len; i++) {
        const bucket *listed = members->pdata[i];
        g_autofree char *line = bucket_line(listed);
        if (listing == LIST_FULLY)
            print_bucket(folder, listed);
        else
            printf("  %s  %s\n", listed->entry.id, line);
    }
}

static void print_groups(const char *folder, const GPtrArray *buckets, enum listing listing) {
    const bool folds = listing == LIST_FOLDED && buckets->len > FEW_BUCKETS;
    bool has_folded = false;
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        g_autoptr(GPtrArray) members = buckets_in_group(buckets, group);
        if (!members->len)
            continue;
        printf("%s%s (%u)\n", has_folded ? "" : "\n", group_heading(group), members->len);
        has_folded = folds && !group_leads(group);
        if (!has_folded)
            print_group(folder, members, listing);
    }
    g_autofree char *line = one_line(folder), *word = shell_word(line);
    if (buckets->len && listing != LIST_FULLY)
        printf("\nReports are in %s/findings/ID. To list %s: diverge status --all %s\n", word,
               has_folded ? "every bucket" : "more about each", word);
}

void print_overview(const char *folder, const campaign_state *state, enum listing listing) {
    const json_t *summary = state->json;
    print_figures(folder, state->llvm, summary);
    size_t count = state->buckets->len, unreduced = 0;
    g_autofree char *baseline = state->baseline ? one_line(state->baseline) : NULL;
    g_autofree char *findings = format_buckets(state->buckets, baseline);
    if (baseline)
        printf("  baseline  %s\n", baseline);
    printf("  findings  %s\n", count ? findings : "none");
    g_autofree char *left_out = left_out_text(state);
    if (*left_out)
        printf("            %s\n", left_out);
    print_groups(folder, state->buckets, listing);
    for (size_t i = 0; i < count; i++) {
        const bucket *listed = state->buckets->pdata[i];
        unreduced += listed->pending && entry_novelty(&listed->entry) < NOVELTY_FIXED;
    }
    if (json_object_get(summary, "components"))
        print_details(summary);
    if (unreduced > 0 && json_is_false(json_object_get(summary, "running"))) {
        g_autofree char *quoted = g_shell_quote(folder);
        printf("\nTo reduce and sort what is left: diverge triage %s\n", quoted);
    }
}
