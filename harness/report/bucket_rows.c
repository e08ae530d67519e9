#include "harness/report/bucket_rows.h"

#include "harness/report/html.h"
#include "harness/report/known.h"
#include "harness/report/summary_access.h"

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

static void append_list_fact(GString *out, const char *name, const json_t *words) {
    g_autoptr(GString) joined = g_string_new(NULL);
    size_t i;
    const json_t *word;
    json_array_foreach(words, i, word) {
        if (json_is_string(word))
            g_string_append_printf(joined, "%s%s", i ? ", " : "", json_string_value(word));
    }
    append_fact(out, name, joined->str);
}

static void append_side(GString *out, const char *name, const json_t *behaviour) {
    g_autofree char *heading = g_strdup_printf("%s: %s", name, entry_text(behaviour, "ending"));
    g_string_append(out, "<div>");
    html_element(out, "h3", heading);
    if (*entry_text(behaviour, "output"))
        append_listing(out, entry_text(behaviour, "output"));
    else
        html_element(out, "p class=\"quiet\"", "It prints nothing.");
    g_string_append(out, "</div>");
}

static void append_versions(GString *out, const json_t *versions) {
    if (json_array_size(versions) == 0)
        return;
    g_string_append(out, "<table><tr><th>LLVM</th><th>Verdict</th><th></th></tr>");
    size_t i;
    const json_t *version;
    json_array_foreach(versions, i, version) {
        g_string_append(out, "<tr>");
        html_element(out, "td", entry_text(version, "llvm"));
        html_element(out, "td class=\"whole\"", entry_text(version, "verdict"));
        html_element(out, "td class=\"quiet\"", entry_text(version, "reason"));
        g_string_append(out, "</tr>");
    }
    g_string_append(out, "</table>");
}

static void append_details(GString *out, const char *campaign, const json_t *bucket) {
    g_string_append(out, "<div class=\"details\"><dl>");
    append_fact(out, "What happens", entry_text(bucket, "reason"));
    append_fact(out, "Blamed stage", entry_text(bucket, "stage"));
    append_fact(out, "Blamed pass", entry_text(bucket, "pass"));
    append_fact(out, "Configuration", entry_text(bucket, "config"));
    append_list_fact(out, "Families", json_object_get(bucket, "families"));
    append_list_fact(out, "Also known as", json_object_get(bucket, "aliases"));
    append_fact(out, "File", entry_text(bucket, "path"));
    g_string_append(out, "</dl>");
    if (json_is_object(json_object_get(bucket, "expected"))) {
        g_string_append(out, "<div class=\"pair\">");
        append_side(out, "Expected", json_object_get(bucket, "expected"));
        append_side(out, "Actual", json_object_get(bucket, "actual"));
        g_string_append(out, "</div>");
    }
    append_versions(out, json_object_get(bucket, "versions"));

    g_autofree char *path = g_build_filename(campaign, entry_text(bucket, "path"), NULL);
    g_autofree char *source = NULL;
    g_autoptr(GError) error = NULL;
    html_element(out, "h3", "Reproducer");
    append_listing(out, g_file_get_contents(path, &source, NULL, &error) ? source : error->message);
    g_string_append(out, "</div>");
}

static void append_row(GString *out, const char *campaign, const json_t *bucket) {
    const enum standing standing = bucket_standing(bucket, NULL);
    g_string_append(out, "<details><summary class=\"row\">");
    html_element(out, "code", entry_text(bucket, "id"));
    html_element(out, "span", entry_text(bucket, "title"));
    if (standing == STANDING_NEW)
        html_number(out, "span class=\"number\"", number_at(bucket, "instructions"));
    else
        html_element(out, "span class=\"number quiet\"", standing_name(standing));
    html_number(out, "span class=\"number\"", number_at(bucket, "count"));
    g_string_append(out, "</summary>");
    append_details(out, campaign, bucket);
    g_string_append(out, "</details>\n");
}

// What is ready to report comes first, and in that, wrong code.
static int rank_of(const json_t *bucket) {
    return 2 * (int)bucket_standing(bucket, NULL) +
           (strcmp(entry_text(bucket, "verdict"), "wrong-code") != 0);
}

static int compare_buckets(const void *left, const void *right) {
    const json_t *first = *(json_t *const *)left, *second = *(json_t *const *)right;
    const int order = rank_of(first) - rank_of(second);
    return order ? order : strcmp(entry_text(first, "title"), entry_text(second, "title"));
}

void append_bucket_rows(GString *out, const char *campaign, const json_t *buckets) {
    if (json_array_size(buckets) == 0) {
        html_element(out, "p", "Nothing has been found.");
        return;
    }
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(buckets); i++)
        g_ptr_array_add(sorted, json_array_get(buckets, i));
    g_ptr_array_sort(sorted, compare_buckets);
    g_string_append(out, "<div class=\"row heading\"><span>Id</span><span>Title</span>"
                         "<span class=\"number\">Instructions</span>"
                         "<span class=\"number\">Hits</span></div>\n");
    for (unsigned i = 0; i < sorted->len; i++)
        append_row(out, campaign, sorted->pdata[i]);
}
