#include "harness/report/bucket_rows.h"

#include "harness/campaign/prominence.h"
#include "harness/report/html.h"
#include "harness/triage/stock/commands.h"
#include "support/markup.h"

enum { SHOWN_BYTES = 32 << 10 }; // Of one reproducer or output.

static void append_listing(GString *out, const char *text) {
    g_autofree char *start = g_strndup(text, strnlen(text, SHOWN_BYTES));
    html_element(out, "pre", start);
    if (text[strlen(start)])
        html_element(out, "p class=\"quiet\"", "Cut short here. The campaign's file is whole.");
}

static void append_fact(GString *out, const char *name, const char *value) {
    if (!*value)
        return;
    html_element(out, "dt", name);
    html_element(out, "dd", value);
}

static void append_list_fact(GString *out, const char *name, const GPtrArray *words) {
    g_autofree char *joined = names_join(words, ", ");
    append_fact(out, name, joined);
}

static void append_side(GString *out, const char *name, const struct run_summary *run) {
    g_autofree char *heading = g_strdup_printf("%s: %s", name, run->ending);
    g_string_append(out, "<div>");
    html_element(out, "h3", heading);
    if (*run->output)
        append_listing(out, run->output);
    else
        html_element(out, "p class=\"quiet\"", "It prints nothing.");
    g_string_append(out, "</div>");
}

static void append_versions(GString *out, const GArray *versions) {
    if (versions->len == 0)
        return;
    g_string_append(out, "<table><tr><th>LLVM</th><th>Verdict</th><th></th></tr>");
    for (unsigned i = 0; i < versions->len; i++) {
        const struct version_row *row = &g_array_index(versions, struct version_row, i);
        g_autofree char *llvm = llvm_label(row->llvm, row->build);
        g_string_append(out, "<tr>");
        html_element(out, "td", llvm);
        html_element(out, "td class=\"whole\"",
                     row->broken ? "not checked" : verdict_name(row->verdict));
        html_element(out, "td class=\"quiet\"", row->reason);
        g_string_append(out, "</tr>");
    }
    g_string_append(out, "</table>");
}

// The first block in that language of a report.md, or NULL. diverge wrote its fences.
static char *fenced_block(const char *report, const char *language) {
    g_autoptr(GRegex) blocks = g_regex_new(
        "^(`{3,})(\\w*)\\n(.*?)^\\1$", G_REGEX_MULTILINE | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(blocks, report, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 2);
        if (g_str_equal(found, language))
            return g_match_info_fetch(match, 3);
    }
    return NULL;
}

static void append_marked_code(GString *out, const char *code) {
    g_autofree char *start = g_strndup(code, strnlen(code, SHOWN_BYTES));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(start), "\n", -1);
    html_element(out, "h3", "The wrong code");
    html_element(out, "p class=\"quiet\"", "- is right, + is wrong, and ! is at fault.");
    g_string_append(out, "<pre>");
    for (GStrv line = lines; *line; line++) {
        html_element(out,
                     **line == '+'   ? "span class=\"added\""
                     : **line == '-' ? "span class=\"removed\""
                     : **line == '!' ? "mark"
                                     : "span",
                     *line);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "</pre>");
}

static char *file_beside(const char *path, const char *name) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *other = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(other, &text, NULL, NULL) ? text : NULL;
}

static void append_commands(GString *out, const char *path, const char *report) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *place = shell_word(folder), *file = shell_word(name);
    g_autofree char *stock = report ? fenced_block(report, "sh") : NULL;
    g_autofree char *commands =
        g_strdup_printf("cd %s\ndiverge check %s\n%s%s", place, file,
                        stock ? "\n# With stock tools, as in repro.sh:\n" : "", stock ? stock : "");
    html_element(out, "h3", "Commands");
    append_listing(out, commands);
}

static void append_files(GString *out, const char *campaign, const bucket *listed) {
    g_autofree char *path = g_build_filename(campaign, listed->path, NULL);
    g_autofree char *report = listed->pending ? NULL : file_beside(path, "report.md");
    g_autofree char *marked = report ? fenced_block(report, "diff") : NULL;
    if (marked)
        append_marked_code(out, marked);
    append_commands(out, path, report);

    g_autofree char *source = NULL;
    g_autoptr(GError) error = NULL;
    html_element(out, "h3", "Reproducer");
    append_listing(out, g_file_get_contents(path, &source, NULL, &error) ? source : error->message);
    g_autofree char *in_c = listed->pending ? NULL : file_beside(path, C_FILE);
    if (in_c) {
        html_element(out, "h3", "In C");
        append_listing(out, in_c);
    }
}

// A browser opens what is folded around the target of a link. A link to an old id still works.
static void append_anchor(GString *out, const char *id) {
    g_string_append(out, "<span class=\"anchor\" id=\"");
    markup_append(out, id);
    g_string_append(out, "\"></span>");
}

static void append_details(GString *out, const char *campaign, const bucket *listed) {
    g_string_append(out, "<div class=\"details\">");
    append_anchor(out, listed->entry.id);
    for (unsigned i = 0; i < listed->entry.aliases->len; i++)
        append_anchor(out, listed->entry.aliases->pdata[i]);
    g_string_append(out, "<dl>");
    append_fact(out, "What happens", listed->entry.smallest.reason);
    g_autofree char *answer = answer_text(&listed->entry.smallest.baseline);
    append_fact(out, "Against the baseline",
                entry_novelty(&listed->entry) == NOVELTY_UNASKED ? "" : answer);
    append_fact(out, "Blamed stage",
                bucket_is_reduced(listed) ? blamed_stage_name(listed->stage) : "");
    append_fact(out, "Blamed pass", listed->pass);
    append_fact(out, "Configuration", listed->entry.smallest.config);
    append_list_fact(out, "Families", listed->entry.smallest.families);
    append_list_fact(out, "Also known as", listed->entry.aliases);
    append_list_fact(out, "Found on the LLVM builds", listed->entry.builds);
    append_fact(out, "File", listed->path);
    g_string_append(out, "</dl>");
    if (*listed->expected.ending) {
        g_string_append(out, "<div class=\"pair\">");
        append_side(out, "Expected", &listed->expected);
        append_side(out, "Actual", &listed->actual);
        g_string_append(out, "</div>");
    }
    if (*listed->example) {
        html_element(out, "h3", "Counterexample");
        append_listing(out, listed->example);
    }
    append_versions(out, listed->versions);
    append_files(out, campaign, listed);
    g_string_append(out, "</div>");
}

static void append_row(GString *out, const char *campaign, const bucket *listed) {
    g_string_append(out, "<details class=\"bucket\"><summary class=\"row\"><code><a href=\"#");
    markup_append(out, listed->entry.id);
    g_string_append(out, "\">");
    markup_append(out, listed->entry.id);
    g_string_append(out, "</a></code>");
    const enum novelty novelty = entry_novelty(&listed->entry);
    const char *prefix = novelty == NOVELTY_NEW ? "" : novelty_name(novelty);
    g_autofree char *title = g_strconcat(prefix, *prefix ? ": " : "", listed->title,
                                         listed->flaky ? " (flaky)" : "", NULL);
    g_autofree char *regression = regression_text(listed);
    html_element(out, "span", title);
    html_element(out, "span", listed->pending ? "" : reach_name(listed->entry.smallest.reach));
    html_element(out, "span", regression);
    html_number(out, "span class=\"number\"", (double)listed->entry.smallest.instructions);
    html_number(out, "span class=\"number\"", (double)entry_count(&listed->entry));
    g_string_append(out, "</summary>");
    append_details(out, campaign, listed);
    g_string_append(out, "</details>\n");
}

static void append_group(GString *out, const char *campaign, const GPtrArray *members,
                         enum group group, bool is_open) {
    g_autofree char *heading = g_strdup_printf("%s (%u)", group_heading(group), members->len);
    g_string_append_printf(out, "<details class=\"group\"%s>", is_open ? " open" : "");
    html_element(out, "summary", heading);
    g_string_append(out, "<div class=\"row heading\"><span>Id</span><span>Title</span>"
                         "<span>Reach</span><span>Regression</span>"
                         "<span class=\"number\">Instructions</span>"
                         "<span class=\"number\">Hits</span></div>\n");
    for (unsigned i = 0; i < members->len; i++)
        append_row(out, campaign, members->pdata[i]);
    g_string_append(out, "</details>\n");
}

void append_bucket_rows(GString *out, const char *campaign, const GPtrArray *buckets) {
    if (buckets->len == 0)
        html_element(out, "p", "Nothing has been found.");
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        g_autoptr(GPtrArray) members = buckets_in_group(buckets, group);
        if (members->len)
            append_group(out, campaign, members, group,
                         group_leads(group) || buckets->len <= FEW_BUCKETS);
    }
}
