#include "harness/report/bucket_rows.h"

#include "harness/report/html.h"
#include "harness/report/known.h"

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

static void append_details(GString *out, const char *campaign, const bucket *listed) {
    g_string_append(out, "<div class=\"details\"><dl>");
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

    g_autofree char *path = g_build_filename(campaign, listed->path, NULL);
    g_autofree char *source = NULL;
    g_autoptr(GError) error = NULL;
    html_element(out, "h3", "Reproducer");
    append_listing(out, g_file_get_contents(path, &source, NULL, &error) ? source : error->message);
    g_string_append(out, "</div>");
}

static void append_row(GString *out, const char *campaign, const bucket *listed) {
    const enum standing standing = bucket_standing(listed, NULL);
    g_string_append(out, "<details><summary class=\"row\">");
    html_element(out, "code", listed->entry.id);
    const char *novelty = novelty_name(entry_novelty(&listed->entry));
    g_autofree char *title = g_strconcat(novelty, *novelty ? ": " : "", listed->title, NULL);
    html_element(out, "span", title);
    if (standing == STANDING_NEW || *novelty)
        html_number(out, "span class=\"number\"", (double)listed->entry.smallest.instructions);
    else
        html_element(out, "span class=\"number quiet\"", standing_name(standing, false));
    html_number(out, "span class=\"number\"", (double)entry_count(&listed->entry));
    g_string_append(out, "</summary>");
    append_details(out, campaign, listed);
    g_string_append(out, "</details>\n");
}

// What is ready to report comes first, and in that, wrong code.
static int rank_of(const bucket *listed) {
    return 2 * (int)bucket_standing(listed, NULL) +
           (listed->entry.smallest.verdict != VERDICT_WRONG_CODE);
}

static int compare_buckets(const void *left, const void *right) {
    const bucket *first = *(bucket *const *)left, *second = *(bucket *const *)right;
    const int order = rank_of(first) - rank_of(second);
    return order ? order : strcmp(first->title, second->title);
}

void append_bucket_rows(GString *out, const char *campaign, const GPtrArray *buckets) {
    if (buckets->len == 0) {
        html_element(out, "p", "Nothing has been found.");
        return;
    }
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < buckets->len; i++)
        g_ptr_array_add(sorted, buckets->pdata[i]);
    g_ptr_array_sort(sorted, compare_buckets);
    g_string_append(out, "<div class=\"row heading\"><span>Id</span><span>Title</span>"
                         "<span class=\"number\">Instructions</span>"
                         "<span class=\"number\">Hits</span></div>\n");
    for (unsigned i = 0; i < sorted->len; i++)
        append_row(out, campaign, sorted->pdata[i]);
}
