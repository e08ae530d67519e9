#include "harness/report/digest.h"

#include "harness/campaign/overview.h"
#include "harness/report/known.h"
#include "harness/triage/reproducer/reproducer.h"
#include "support/error.h"
#include "support/junit.h"

bool write_findings_junit(const campaign_state *summary, GHashTable *known, const char *path,
                          GError **error) {
    g_autoptr(junit) suite = junit_new("diverge findings");
    g_autofree char *totals = g_strdup_printf(
        "%.0f cases on LLVM %s%s%s", number_at(summary->json, "execs"), summary->llvm,
        summary->baseline ? "; the baseline is " : "", summary->baseline ? summary->baseline : "");
    junit_add(suite, "campaign", JUNIT_PASSED, totals, NULL);
    for (unsigned i = 0; i < summary->buckets->len; i++) {
        const bucket *listed = summary->buckets->pdata[i];
        const enum standing standing = bucket_standing(listed, known);
        g_autofree char *name = g_strdup_printf("%s %s", listed->entry.id, listed->title);
        g_autofree char *details = g_strdup_printf("%s\n%s\n%s\n", listed->entry.smallest.reason,
                                                   listed->entry.smallest.config, listed->path);
        junit_add(suite, name, standing_fails_job(standing) ? JUNIT_FAILED : JUNIT_SKIPPED,
                  standing_name(standing, summary->baseline), details);
    }
    return junit_write(suite, path, error);
}

// CommonMark lets a backslash quote any punctuation.
static void append_markdown(GString *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~$#@!", *text))
            g_string_append_c(out, '\\');
        g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
    }
}

static bool needs_attention(enum standing standing) {
    return standing != STANDING_KNOWN && standing < STANDING_FIXED;
}

static void append_leading(GString *out, const campaign_state *summary, GHashTable *known,
                           enum group group) {
    g_autoptr(GPtrArray) members = buckets_in_group(summary->buckets, group);
    g_autoptr(GString) lines = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < members->len; i++) {
        const bucket *listed = members->pdata[i];
        if (!needs_attention(bucket_standing(listed, known)))
            continue;
        g_autofree char *line = bucket_line(listed);
        g_string_append(lines, "- ");
        append_markdown(lines, listed->entry.id);
        g_string_append_c(lines, ' ');
        append_markdown(lines, line);
        g_string_append_c(lines, '\n');
        count++;
    }
    if (count)
        g_string_append_printf(out, "\n## %s (%u)\n\n%s", group_heading(group), count, lines->str);
}

static char *kinship(const bucket *listed) {
    return *listed->known_as        ? g_strconcat("known as ", listed->known_as, NULL)
           : *listed->nearest_known ? g_strconcat("nearest known: ", listed->nearest_known, NULL)
                                    : g_strdup("");
}

static void append_table(GString *out, const campaign_state *summary, GHashTable *known,
                         enum standing standing) {
    const unsigned count = count_standing(summary->buckets, known, standing);
    if (count == 0)
        return;
    g_string_append_printf(out,
                           "\n<details%s><summary>Buckets: %s (%u)</summary>\n\n"
                           "| Id | Title | Reach | Hits |\n|---|---|---|---:|\n",
                           known && standing_fails_job(standing) ? " open" : "",
                           standing_name(standing, summary->baseline), count);
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        g_autoptr(GPtrArray) members = buckets_in_group(summary->buckets, group);
        for (unsigned i = 0; i < members->len; i++) {
            const bucket *listed = members->pdata[i];
            if (bucket_standing(listed, known) != standing)
                continue;
            g_string_append(out, "| ");
            append_markdown(out, listed->entry.id);
            g_string_append(out, " | ");
            append_markdown(out, listed->title);
            g_autofree char *kin = kinship(listed);
            g_string_append(out, *kin ? "<br>" : "");
            append_markdown(out, kin);
            g_string_append_printf(out, " | %s | %.0f |\n",
                                   listed->pending ? "" : reach_name(listed->entry.smallest.reach),
                                   (double)entry_count(&listed->entry));
        }
    }
    g_string_append(out, "\n</details>\n");
}

bool write_findings_markdown(const campaign_state *summary, GHashTable *known, const char *path,
                             GError **error) {
    const GPtrArray *buckets = summary->buckets;
    g_autoptr(GString) out = g_string_new("# diverge on LLVM ");
    append_markdown(out, summary->llvm);
    if (summary->baseline) {
        g_autofree char *findings = format_buckets(buckets, true);
        g_string_append_printf(out, "\n\n**%s.** The baseline is ", findings);
        append_markdown(out, summary->baseline);
        g_string_append_c(out, '.');
    }
    if (known)
        g_string_append_printf(out, "\n\n**Buckets that fail the job: %u**",
                               count_standing(buckets, known, STANDING_NEW) +
                                   count_standing(buckets, known, STANDING_UNREDUCED));
    g_autofree char *left_out = left_out_text(summary);
    g_string_append_printf(out, "\n%s%s%s", *left_out ? "\n" : "", left_out, *left_out ? "\n" : "");
    for (enum group group = 0; group_leads(group); group++)
        append_leading(out, summary, known, group);
    g_string_append_printf(out,
                           "\n| Cases | Compared | Blocks reached | Queue | Buckets |\n"
                           "|---:|---:|---:|---:|---:|\n| %.0f | %.0f | %.0f | %.0f | %u |\n",
                           number_at(summary->json, "execs"), number_at(summary->json, "compared"),
                           number_at(summary->json, "blocks"), number_at(summary->json, "queue"),
                           buckets->len);
    for (enum standing standing = STANDING_NEW; standing < STANDING_COUNT; standing++)
        append_table(out, summary, known, standing);
    return write_file(path, out->str, out->len, error);
}

// An earlier copy may be replaced, but not what a user has put in its place.
static bool check_replaceable(const char *from, const char *to, GError **error) {
    g_autofree char *foreign = foreign_reproducer_file(to, "");
    if (!foreign)
        return true;
    g_autofree char *original = g_build_filename(from, strrchr(foreign, '/'), NULL);
    g_autofree char *ours = NULL, *theirs = NULL;
    g_file_get_contents(original, &ours, NULL, NULL);
    g_file_get_contents(foreign, &theirs, NULL, NULL);
    return !ours || g_strcmp0(ours, theirs) == 0 ||
           fail_with(
               error,
               "%s would be overwritten, and is not a copy from a campaign: name another folder",
               foreign);
}

bool copy_reproducers(const char *campaign, const campaign_state *summary, GHashTable *known,
                      const char *destination, GError **error) {
    for (unsigned i = 0; i < summary->buckets->len; i++) {
        const bucket *listed = summary->buckets->pdata[i];
        const enum standing standing = bucket_standing(listed, known);
        if (!bucket_is_reduced(listed) || !needs_attention(standing))
            continue;
        g_autofree char *from = g_build_filename(campaign, "findings", listed->entry.id, NULL);
        g_autofree char *to = g_build_filename(destination, listed->entry.id, NULL);
        if (!check_replaceable(from, to, error) || !copy_reproducer_files(from, to, "^[^.]", error))
            return false;
    }
    return true;
}
